import fc from "fast-check";
import assert from "node:assert/strict";
import { Computed } from "../../server/src/projects/scripts/literals";
import { readScriptSettings } from "../../server/src/projects/scripts/script-settings";
import { cliJson, EDIT, shop } from "../support/cli";
import { runs } from "../support/properties";
import { startParsers, viewOf } from "../support/view";

const read = (text, path = "a.config.ts") => readScriptSettings(viewOf({ [path]: text }), path);

describe("a configuration that is a script", () => {
  before(startParsers);

  it("reads any JSON as itself", () => {
    const values = fc.oneof(fc.boolean(), fc.nat(), fc.array(fc.string()));
    const plain = fc.dictionary(fc.stringMatching(/^[a-z ]*$/), values, { noNullPrototype: true });
    fc.assert(
      fc.property(plain, (value) => assert.deepEqual(read(`export default ${JSON.stringify(value)}`).exported, value)),
      runs(),
    );
  });

  it("follows constants, spreads and wrappers, and keeps the strings of what is computed", () => {
    const text = `const base = { a: [\`x\`] } as const;
      module.exports = defineConfig(async () => ({ ...base, b: resolve(here, "src"), c() {} } satisfies Config));`;
    const expected = { a: ["x"], b: new Computed(["src"]), c: new Computed() };
    assert.deepEqual([read(text).exported, read(text).exported], [expected, expected]);
  });

  it("finds the strings after a name wherever it stands, but not in a comment", () => {
    assert.deepEqual(read('// a: "no"\nconfig.a = more\n  ? ["x"] : `${root}/y`').mentions, [["a", ["x", "y"]]]);
    assert.deepEqual(read('{ "a": ["x"], "b": "y" }', "a.json").mentions, [
      ["a", ["x"]],
      ["b", ["y"]],
    ]);
  });

  it("is named, and counts as computed, when its constants multiply without bound", () => {
    const view = viewOf({ "a.ts": `const a = { ${Array(9).fill("...a").join()} }; export default a;` });
    const complaints: string[] = [];
    const { exported } = readScriptSettings({ ...view, complain: (_, message) => complaints.push(message) }, "a.ts");
    assert.ok(exported instanceof Computed);
    assert.match(complaints.join(), /takes too long/);
  });

  it("is read by a process whose parser has not started, and then from the cache", async () => {
    const root = shop(EDIT, {
      "package.json": '{ "workspaces": ["*"], "scripts": { "test": "mocha" } }',
      ".mocharc.js": 'module.exports = { spec: "*/*.test.js", timeout: 4321 };',
    });
    for (const run of ["cold", "warm"])
      assert.ok((await cliJson(root)).tests.commands[0].argv.includes("--timeout=4321"), run);
  });
});
