import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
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

  it("runs just the selected files with vitest", () => {
    const files = {
      "package.json": { type: "module", scripts: { test: "vitest --watch -u" } },
      "vitest.config.js": "export default { cacheDir: '.cache' }",
      ...suite('import { it } from "vitest";'),
    };
    assert.deepEqual(reallyRun(files, SELECTED, install), SELECTED.toSorted());
  });

  it("runs just the selected files with node:test, with what its script preloads", () => {
    const files = {
      "package.json": { scripts: { test: "node --require ./globals.js --test --watch" } },
      "globals.js": 'globalThis.it = require("node:test").it;',
      ...suite(""),
    };
    assert.deepEqual(reallyRun(files, SELECTED), SELECTED.toSorted());
  });

  it("runs just the selected files with mocha, although its configuration names them all", () => {
    const files = {
      "package.json": { scripts: { test: "mocha" } },
      ".mocharc.yml": "spec: '**/*.test.js'\nrequire: ./ready.js\nwatch: true\n",
      "ready.js": "globalThis.ready = true;",
      ...suite("if (!ready) throw new Error();"),
    };
    assert.deepEqual(reallyRun(files, SELECTED, install), SELECTED.toSorted());
  });
});
