import assert from "node:assert/strict";
import { directoriesAbove, extensionOf, joinPath } from "../../server/src/base/paths";

describe("paths", () => {
  it("names the root by the empty path", () => {
    assert.equal(joinPath("a", ".."), "");
    assert.deepEqual([...directoriesAbove("a/b/c.ts")], ["a/b", "a", ""]);
  });

  it("sees no extension in a dotfile or a dotted directory", () => {
    assert.deepEqual(["a/.env", "a.b/c", "a/b.d.ts"].map(extensionOf), ["", "", ".ts"]);
  });
});
