import assert from "node:assert/strict";
import { CancellationTokenSource } from "vscode-languageserver/node";
import type { TestRun } from "../../server/src/protocol/protocol";
import { EDIT, shop, testOf } from "../support/cli";
import { endlessShop } from "../support/endless";
import { Client, closeClients } from "./client";

const shopThat = (statement) => shop(EDIT, { "core/total.test.js": testOf("total", `total(1); ${statement}`) });
const paramsOf = (client) => ({ uri: client.uri("."), run: "first" });
const run = (client) => client.request("blastRadius/runTests", paramsOf(client));
const eventsOf = (client) => client.all("blastRadius/testRunEvent");

describe("blastRadius/runTests", () => {
  afterEach(closeClients);

  it("runs the Report's commands, and sends their output before it answers", async () => {
    const client = await Client.open(shopThat('console.log("in the test");'));
    const { tests, fingerprint } = await client.report();
    const executions = tests.commands.map((command) => ({ ...command, exit_code: 0 }));
    const cases = ["app/receipt", "core/total"].map((path) => ({
      file: `${path}.test.js`,
      name: path.split("/")[1],
      line: 3,
      status: "passed",
    }));
    assert.deepEqual(await run(client), { outcome: "passed", executions, cases, not_run: [], fingerprint });
    const [first, ...rest] = eventsOf(client);
    assert.deepEqual(first, {
      run: "first",
      event: {
        kind: "command",
        command: tests.commands[0],
        program: "node",
        files: tests.files.map(({ file }) => file),
      },
    });
    assert.match(rest.map(({ event }) => event.text).join(""), /in the test/);
  });

  it("runs only what is asked for, and nothing that the change does not select", async () => {
    const client = await Client.open(shopThat("throw new Error();"));
    const only = [{ file: "app/receipt.test.js", cases: ["receipt"] }, { file: "core/tax.test.js" }];
    const { outcome, cases } = await client.request("blastRadius/runTests", { ...paramsOf(client), only });
    assert.deepEqual([outcome, cases.map(({ name }) => name)], ["passed", ["receipt"]]);
  });

  it("says that a test failed", async () => {
    assert.equal((await run(await Client.open(shopThat("throw new Error();")))).outcome, "failed");
  });

  it("names a program that cannot be started", async () => {
    const client = await Client.open(shopThat(""), {}, undefined, { PATH: "" });
    assert.equal((await run(client)).outcome, "incomplete");
    assert.deepEqual(eventsOf(client).at(-1).event, { kind: "not-started", program: "node", cause: "ENOENT" });
  });

  it("refuses in an untrusted workspace", async () => {
    const client = await Client.open(shopThat(""), { initializationOptions: { trusted: false } });
    await assert.rejects(run(client), /only in a trusted workspace/);
    assert.deepEqual(eventsOf(client), []);
  });

  it("ends the whole process tree when it is cancelled", async () => {
    const { root, started, ended } = endlessShop();
    const client = await Client.open(root);
    const cancellation = new CancellationTokenSource();
    const answer = client.connection.sendRequest<TestRun>("blastRadius/runTests", paramsOf(client), cancellation.token);
    await started();
    cancellation.cancel();
    assert.equal((await answer).outcome, "cancelled");
    await ended();
  });

  it("leaves no process behind when the server stops", async () => {
    const { root, started, ended } = endlessShop();
    const client = await Client.open(root);
    run(client).catch(() => {});
    await started();
    await client.close();
    await ended();
  });
});
