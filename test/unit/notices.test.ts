import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const DIST = join(__dirname, "../../dist");

describe("the third-party notices", () => {
  const headings = () =>
    readFileSync(join(DIST, "THIRD-PARTY-NOTICES.txt"), "utf8")
      .split(`\n${"-".repeat(100)}\n`)
      .map((notice) => notice.split(" ", 1)[0]!);

  it("name every grammar", () => {
    const grammars = readdirSync(DIST).filter((file) => file.endsWith(".wasm"));
    const packages = grammars.map((file) => file.replace(".wasm", "").replace("_", "-").replace("tsx", "typescript"));
    assert.ok(packages.length > 0);
    assert.deepEqual(
      packages.filter((name) => !headings().some((heading) => heading.endsWith(name))),
      [],
    );
  });

  it("name what a bundled package has built in", () => {
    assert.deepEqual(
      ["ajv", "@dagrejs/graphlib", "path-browserify"].filter((name) => !headings().includes(name)),
      [],
    );
  });
});
