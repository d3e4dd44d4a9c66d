import assert from "node:assert/strict";
import { commit, git, repositoryWith, write } from "../support/repository";
import { until } from "../support/until";
import { Client, closeClients, EDITED, LIBRARY, SAMPLE, WARNINGS } from "./client";

const PUBLISH = "textDocument/publishDiagnostics";

describe("the language server's diagnostics", () => {
  afterEach(closeClients);

  const expectShown = (client: Client, expected: string[]) => until(() => assert.deepEqual(client.shown, expected));

  async function withEdit(params = {}) {
    const client = await Client.open(repositoryWith(SAMPLE), params);
    await client.show("src/half.ts");
    await client.type("src/half.ts", EDITED);
    await client.report();
    return client;
  }

  it("publishes before it answers a report, and clears on undo", async () => {
    const client = await withEdit();
    assert.deepEqual(client.shown, WARNINGS);
    await client.type("src/half.ts", LIBRARY);
    assert.deepEqual((await client.report()).changed, []);
    assert.deepEqual(client.shown, []);
  });

  it("pushes warnings for an incremental edit, then says that the report changed", async () => {
    const client = await Client.open(repositoryWith(SAMPLE));
    await client.show("src/half.ts");
    await until(async () => assert.deepEqual((await client.report()).pending, []));
    client.received.length = 0;
    await client.type("src/half.ts", "3", { start: { line: 1, character: 13 }, end: { line: 1, character: 14 } });
    await until(() => assert.deepEqual(client.all("blastRadius/reportChanged")[0], { uri: client.uri(".") }));
    assert.deepEqual(
      client.received.slice(0, 3).map(({ method }) => method),
      [PUBLISH, PUBLISH, "blastRadius/reportChanged"],
    );
    assert.deepEqual(client.shown, WARNINGS);
  });

  it("holds a new error back while its signature is typed, then shows it and keeps it", async () => {
    const client = await Client.open(repositoryWith(SAMPLE));
    await client.show("src/half.ts");
    await until(async () => assert.deepEqual((await client.report()).pending, []));
    client.received.length = 0;
    const errors = () => client.shown.filter((each) => each.includes("broken-call"));
    const broken = ["src/bare.ts:4 broken-call 1", "src/safe.ts:4 broken-call 1"];
    const publications = () => client.all(PUBLISH).map((each) => JSON.stringify(each).includes("broken-call"));

    await client.type("src/half.ts", LIBRARY.replace("n: number", "n: number, strict"));
    await until(() => assert.deepEqual(errors(), broken));
    assert.equal(publications()[0], false, "the warnings come first, without the errors");

    client.received.length = 0;
    await client.type("src/half.ts", LIBRARY.replace("n: number", "n: number, strictly"));
    await until(() => assert.ok(client.all("blastRadius/reportChanged").length > 0));
    assert.deepEqual(errors(), broken);

    await client.type("src/half.ts", LIBRARY.replace("n: number", "n: number, strictly?"));
    await until(() => assert.deepEqual(errors(), []));
  });

  it("publishes only the files whose diagnostics changed", async () => {
    const client = await withEdit();
    await client.show("src/bare.ts");
    await until(async () => assert.deepEqual((await client.report()).pending, []));
    client.received.length = 0;
    await client.report();
    assert.deepEqual(client.received, []);
    await client.type("src/half.ts", EDITED.replace("1", "2"));
    await client.report();
    assert.deepEqual(client.all(PUBLISH), []);
  });

  it("forgets an edit that is closed without saving", async () => {
    const client = await withEdit();
    await client.notify("textDocument/didClose", { textDocument: { uri: client.uri("src/half.ts") } });
    await expectShown(client, []);
  });

  it("follows the disk and git for a client that watches nothing", async () => {
    const root = repositoryWith(SAMPLE);
    const client = await Client.open(root);
    await client.report();
    write(root, { "src/half.ts": EDITED });
    await expectShown(client, WARNINGS);
    commit(root);
    await expectShown(client, []);
    git(root, "reset", "-q", "--soft", "HEAD~");
    await expectShown(client, WARNINGS);
    write(root, { "src/new/deep/more.ts": SAMPLE["src/bare.ts"].replace("./half", "../../half") });
    await expectShown(client, [...WARNINGS, "src/new/deep/more.ts:4 unprotected-caller 2"]);
  });

  it("answers a report from the disk as it is now", async () => {
    const root = repositoryWith(SAMPLE);
    const client = await Client.open(root);
    await client.report();
    write(root, { "src/half.ts": EDITED });
    assert.deepEqual(
      (await client.report()).changed.map(({ name }) => name),
      ["half"],
    );
  });

  it("has a client that can watch do so", async () => {
    const root = repositoryWith(SAMPLE);
    const didChangeWatchedFiles = { dynamicRegistration: true, relativePatternSupport: true };
    const client = await Client.open(root, { capabilities: { workspace: { didChangeWatchedFiles } } });
    await client.report();
    const [{ registerOptions }] = client.all("client/registerCapability")[0].registrations;
    assert.equal(registerOptions.watchers[0].globPattern.baseUri, client.uri("."));
    write(root, { "src/half.ts": EDITED });
    await client.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: client.uri("src/half.ts"), type: 2 }] });
    await expectShown(client, WARNINGS);
  });

  it("applies pushed and pulled settings, and names a bad one", async () => {
    const client = await withEdit({ capabilities: { workspace: { configuration: true } } });
    const change = (settings: unknown) => client.notify("workspace/didChangeConfiguration", { settings });
    await change({ blastRadius: { warnings: { severity: "off" } } });
    await expectShown(client, []);
    client.answers["workspace/configuration"] = () => [{ "warnings.severity": "information", lenses: "some" }];
    await change(null);
    await expectShown(
      client,
      WARNINGS.map((warning) => warning.replace(/2$/, "3")),
    );
    assert.ok(client.all("window/logMessage").some(({ message }) => /blastRadius\.lenses is "some"/.test(message)));
  });

  it("measures the whole branch when told to", async () => {
    const root = repositoryWith(SAMPLE);
    git(root, "checkout", "-q", "-b", "feature");
    commit(root, { "src/half.ts": EDITED });
    const client = await Client.open(root, { initializationOptions: { blastRadius: { compare: "branch" } } });
    await expectShown(client, WARNINGS);
    await client.notify("blastRadius/compare", { uri: client.uri("."), comparison: "uncommitted" });
    await expectShown(client, []);
  });

  it("marks a fault in the configuration, and goes on", async () => {
    const client = await Client.open(
      repositoryWith(SAMPLE, { "src/half.ts": EDITED, ".blast-radius.toml": "[impact]\ninert = [\n" }),
    );
    await client.report();
    assert.match(client.shown[0], /^\.blast-radius\.toml:\d configuration 1$/);
    assert.deepEqual(client.shown.slice(1), WARNINGS);
  });
});
