import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { cli } from "../support/cli";
import { repositoryWith } from "../support/repository";
import { reallyRun, record } from "../support/running";
import { startParsers } from "../support/view";

const install = (root) => symlinkSync(join(__dirname, "../../node_modules"), join(root, "node_modules"), "junction");

const SELECTED = ["a.test.js", "-dash.test.js", "with space/b.test.js", "[id]/(c).test.js", "test/d.test.js"];
// Each of these is matched by a selected path that is read as a substring, a glob or a regular expression.
const OTHERS = ["data.test.js", "i/c.test.js", "more/test/d.test.js", "x/[id]/(c).test.js", "a.test.js.test.js"];

const suite = (header) =>
  Object.fromEntries(
    [...SELECTED, ...OTHERS].map((file) => [file, `${header}\nit("runs", () => { ${record(file)} });`]),
  );

describe("a runner's command, run for real", () => {
  before(startParsers);

  it("runs just the selected files with vitest", async () => {
    const files = {
      "package.json": { type: "module", scripts: { test: "vitest --watch -u" } },
      "vitest.config.js": "export default { cacheDir: '.cache' }",
      ...suite('import { it } from "vitest";'),
    };
    assert.deepEqual(await reallyRun(files, SELECTED, install), SELECTED.toSorted());
  });

  it("runs just the selected files with node:test, with what its script preloads", async () => {
    const files = {
      "package.json": { scripts: { test: "node --require ./globals.js --test --watch" } },
      "globals.js": 'globalThis.it = require("node:test").it;',
      ...suite(""),
    };
    assert.deepEqual(await reallyRun(files, SELECTED), SELECTED.toSorted());
  });

  it("runs just the selected files with mocha, although its configuration names them all", async () => {
    const files = {
      "package.json": { scripts: { test: "mocha" } },
      ".mocharc.yml": "spec: '**/*.test.js'\nrequire: ./ready.js\nwatch: true\n",
      "ready.js": "globalThis.ready = true;",
      ...suite("if (!ready) throw new Error();"),
    };
    assert.deepEqual(await reallyRun(files, SELECTED, install), SELECTED.toSorted());
  });
});

const FEE = "export const fee = (amount) => amount + 5;\n";
const CASES = String.raw`import assert from "node:assert";
import { fee } from "./fee.js";

describe("fee (net)", () => {
  it("is $1.00 [or | more?] \\ *", () => assert.ok(fee(1)));
  for (const amount of [1, 2])
    it(${"`adds to ${amount}`"}, () => {
      assert.equal(fee(amount), amount + 5, "wrong sum");
    });
  it.skip("is skipped", () => fee(1));
  it("is $1x00", () => assert.fail("not selected"));
});
describe("hooked", () => {
  beforeEach(() => void fee(1));
  it("is served", () => {});
});
it("is the same", () => assert.fail("not selected"));
`;

const RUNNERS = {
  vitest: ["vitest", 'import { beforeEach, describe, it } from "vitest"; '],
  mocha: ["mocha", ""],
  "node:test": ["node --test", 'import { beforeEach, describe, it } from "node:test"; '],
};

for (const [runner, [script, header]] of Object.entries(RUNNERS)) {
  describe(`blast-radius run with ${runner}`, () => {
    async function run(tests: string, edited: string) {
      const base = {
        ".gitignore": "node_modules\n.cache\n",
        "package.json": JSON.stringify({ type: "module", scripts: { test: `SHOP=open ${script}` } }),
        ...(runner === "vitest" && { "vitest.config.js": "export default { cacheDir: '.cache' }" }),
        "fee.js": FEE,
        "fee.test.js": header + tests,
      };
      const root = repositoryWith(base, { "fee.js": edited });
      install(root);
      return JSON.parse((await cli(root, ["run", "--format", "json"])).stdout);
    }

    it("runs only the selected cases, whatever their titles hold, and says which failed and where", async () => {
      const { status, cases, not_run } = await run(CASES, FEE.replace("5", "6"));
      assert.deepEqual([status, not_run], ["failed", []]);
      assert.deepEqual(
        cases.map(({ name, line, status: own, failed_line = "" }) => `${line} ${name}: ${own} ${failed_line}`.trim()),
        [
          String.raw`5 fee (net) > is $1.00 [or | more?] \ *: passed`,
          "7 fee (net) > adds to ${amount}: failed 8",
          "10 fee (net) > is skipped: skipped",
          "15 hooked > is served: passed",
        ],
      );
      assert.match(cases[1].message, /wrong sum/);
    });

    it("has the script's environment, and calls a file whose cases are all skipped incomplete", async () => {
      const tests =
        'import { fee } from "./fee.js";\n(process.env.SHOP === "open" ? it.skip : it)("waits", () => void fee(1));\n';
      const { status, not_run } = await run(tests, FEE.replace("5", "6"));
      assert.deepEqual(
        [status, not_run],
        ["incomplete", [{ file: "fee.test.js", reason: "every selected case was skipped" }]],
      );
    });

    it("fails when the file cannot be loaded", async () => {
      const { status, not_run } = await run(CASES, `${FEE}throw new Error("on load");\n`);
      assert.deepEqual([status, not_run.map(({ file }) => file)], ["failed", ["fee.test.js"]]);
    });
  });
}
