import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

describe("the facts' enums", () => {
  it("give no two members the same value", () => {
    const source = readFileSync("server/src/facts/facts.ts", "utf8");
    const enums = [...source.matchAll(/const enum (\w+) \{(.*?)\n\}/gs)];
    assert.ok(enums.some(([, name]) => name === "Flag"));
    for (const [, name, body] of enums) {
      const values = [...body.matchAll(/^ {2}\w+ = (.+),$/gm)].map(([, value]) => value);
      assert.deepEqual(values, [...new Set(values)], name);
    }
  });
});
