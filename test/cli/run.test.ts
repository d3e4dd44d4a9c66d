import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { CLI, cli, cliJson, EDIT, linesOf, shop, testOf } from "../support/cli";
import { endlessShop } from "../support/endless";
import { scratchDirectory, write } from "../support/repository";
import { record } from "../support/running";

async function run(root, ...args) {
  const [RAN, output] = ["ran", "result.json"].map((name) => join(scratchDirectory(), name));
  const outcome = await cli(root, ["run", "--output", output, ...args], { env: { RAN } });
  const read = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");
  return { ...outcome, ran: linesOf(read(RAN)), saved: JSON.parse(read(output) || "null") };
}

const recording = (folder, name, more = "") => ({
  [`${folder}/${name}.test.js`]: testOf(name, `${name}(1); ${record(name)} ${more}`),
});
const SUITE = { ...recording("core", "total"), ...recording("core", "tax"), ...recording("app", "receipt") };

describe("blast-radius run", () => {
  it("runs just the selected tests, saves the result with the fingerprint, and does not call it a full run", async () => {
    const root = shop(EDIT, SUITE);
    const { status, stdout, stderr, ran, saved } = await run(root, "--format", "json");
    assert.deepEqual([status, ran], [0, ["receipt", "total"]]);
    assert.deepEqual([saved.status, saved.fingerprint], ["passed", (await cliJson(root)).fingerprint]);
    assert.deepEqual(JSON.parse(stdout), saved);
    assert.match(stderr, /not a full run/);
  });

  it("exits 1 when a test fails", async () => {
    const { status, saved } = await run(shop(EDIT, recording("core", "total", "throw new Error();")));
    assert.deepEqual([status, saved.status], [1, "failed"]);
  });

  it("reports no success when the tree changed meanwhile", async () => {
    const edit = 'process.getBuiltinModule("node:fs").appendFileSync("core/tax.js", "tax(1);");';
    const { status, saved } = await run(shop(EDIT, recording("core", "total", edit)));
    assert.deepEqual([status, saved.status], [2, "stale"]);
  });

  it("reports no success when a selected test has no runner", async () => {
    const { status, stderr, saved } = await run(
      shop(
        { "core/tax.js": "export function tax() {}\n" },
        { "package.json": "{}", "core/tax.test.js": 'import { tax } from "./tax.js";\ntest("a", () => tax());\n' },
      ),
    );
    assert.deepEqual([status, saved.status], [2, "incomplete"]);
    assert.match(stderr, /no test runner was found for core\/tax.test.js/);
  });

  it("starts the command that the configuration states, and believes only its results", async () => {
    const script = String.raw`const cases = process.argv.slice(2, 3).map((file) => '<testcase file="' + file + '" name="it runs"/>');
      require("node:fs").writeFileSync("out.xml", "<testsuite>" + cases.join("") + "</testsuite>");`;
    const stated = (more) => ({
      ".blast-radius.toml": `[[runner]]\ntests = ["core/**"]\ncwd = "core"\ncommand = ["node", "own.cjs", "{files}"]\n${more}`,
      ".gitignore": "out.xml",
      "core/own.cjs": script,
    });
    const { status, saved } = await run(shop(EDIT, stated('results = "core/out.xml"')));
    assert.deepEqual(
      [status, saved.commands.find(({ cwd }) => cwd === "core").argv],
      [0, ["node", "own.cjs", "total.test.js"]],
    );
    const unproven = await run(shop(EDIT, stated("")));
    assert.deepEqual(
      [unproven.saved.status, unproven.saved.not_run.map(({ file }) => file)],
      ["incomplete", ["core/total.test.js"]],
    );
  });

  it("refuses a stated command that it cannot use, and says why", async () => {
    for (const [entry, cause] of [
      ['command = "make test"', /needs command = \[/],
      ['command = ["make", "FILES={files}"]', /a word of its own/],
      ['command = ["make"]\ncwd = "../other"', /inside the repository/],
    ] as const) {
      const { status, stderr } = await run(shop(EDIT, { ".blast-radius.toml": `[[runner]]\n${entry}\n` }));
      assert.equal(status, 2);
      assert.match(stderr, cause);
    }
  });

  it("removes the previous result even when it gets no further", async () => {
    const folder = scratchDirectory();
    write(folder, { "result.json": "{}" });
    const { status } = await cli(shop(), ["run", "--output", join(folder, "result.json"), "--base", "unknown"]);
    assert.deepEqual([status, existsSync(join(folder, "result.json"))], [2, false]);
  });

  it("runs the tests of a sibling checkout that a seam leads to", async () => {
    const sibling = shop({}, recording("core", "tax"));
    const seam = `[[seam]]\nprovider = "core/total.js"\nconsumers = ["../${basename(sibling)}/core/tax.js"]\n`;
    const { status, ran } = await run(shop(EDIT, { ...SUITE, ".blast-radius.toml": seam }));
    assert.deepEqual([status, ran], [0, ["receipt", "tax", "total"]]);
  });

  it("ends the whole process tree when it is told to stop", async function () {
    // There a signal ends a process at once.
    if (process.platform === "win32") this.skip();
    const { root, started, ended } = endlessShop();
    const child = spawn(process.execPath, [CLI, "run"], {
      cwd: root,
      stdio: "ignore",
    });
    await started();
    child.kill("SIGTERM");
    assert.deepEqual(await once(child, "exit"), [143, null]);
    await ended();
  });

  it("only prints the commands on a dry run", async () => {
    const { stdout, ran, saved } = await run(shop(EDIT, SUITE), "--dry-run");
    assert.match(stdout, /^node --test \S+ \S+\n$/);
    assert.deepEqual([ran, saved], [[], null]);
  });
});
