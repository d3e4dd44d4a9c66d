import assert from "node:assert/strict";
import { readConfiguration } from "../../server/src/configuration/configuration";
import { viewOf } from "../support/view";

const read = (text, file = ".blast-radius.toml") => readConfiguration(viewOf({ [file]: text }));
const problemsOf = (text) => read(text).problems.map(({ line, message }) => `${line}: ${message}`);

describe("the configuration", () => {
  it("is optional", () => {
    const configuration = readConfiguration(viewOf({}));
    assert.deepEqual([configuration.inert("a"), configuration.seams, configuration.problems], [false, [], []]);
  });

  it("takes globs from the root, with folders, dot files and exceptions", () => {
    const { exclude } = read('[impact]\nexclude = ["./gen/", "*.js", "**/*.pb.go", "!gen/keep.ts"]');
    assert.deepEqual(["gen/.a/b.ts", "a.js", "x/y.pb.go"].map(exclude), [true, true, true]);
    assert.deepEqual(["gen/keep.ts", "src/a.js", "general.ts"].map(exclude), [false, false, false]);
  });

  it("takes paths as Windows writes them, and keeps a backslash that escapes", () => {
    const { exclude, coverage } = read(
      String.raw`impact = { exclude = ['src\gen', 'out\**', 'app/\[id\].ts'], coverage = ['out\lcov.info'] }`,
    );
    assert.deepEqual(["src/gen/a.ts", "out/a.ts", "app/[id].ts", "app/i.ts"].map(exclude), [true, true, true, false]);
    assert.deepEqual(coverage, ["out/lcov.info"]);
  });

  it("reads seams and coverage reports", () => {
    const { seams, coverage } = read(
      '[impact]\ncoverage = ["out/lcov.info"]\n[[seam]]\nprovider = "a.json"\nconsumers = ["b.ts:f"]',
    );
    assert.deepEqual([seams, coverage], [[{ provider: "a.json", consumers: ["b.ts:f"] }], ["out/lcov.info"]]);
  });

  it("names a mistyped key, its line and the nearest one, and still applies the rest", () => {
    const text = '[impact]\ninert = ["a"]\nentrypoints = []';
    assert.deepEqual(problemsOf(text), ['3: "entrypoints" is not a setting in [impact]; did you mean "entry_points"?']);
    assert.ok(read(text).inert("a"));
  });

  it("names misplaced keys, wrong types, incomplete seams and bad syntax", () => {
    assert.match(problemsOf("inert = []")[0], /^1: "inert" .* move it under \[impact\]/);
    assert.match(problemsOf('[impact]\nflaky = "a"')[0], /^2: "flaky" must be a list/);
    assert.match(problemsOf('[seam]\nprovider = "a"')[0], /^1: .*\[\[seam\]\]/);
    assert.match(
      problemsOf('[[seam]]\nprovider = "a"\nconsumers = ["b"]\n[[seam]]\nprovider = "c"')[0],
      /^4: "seam" needs/,
    );
    assert.match(problemsOf("[impact]\ninert = [1,,]")[0], /^2: is not valid TOML: [^\n]+$/);
  });

  it("falls back to .kimun.toml, whose other settings are no fault", () => {
    const text = '[score]\nx = 1\n[impact]\nother = 1\ninert = ["a"]';
    assert.deepEqual([read(text, ".kimun.toml").inert("a"), read(text, ".kimun.toml").problems], [true, []]);
    assert.equal(readConfiguration(viewOf({ ".kimun.toml": text, ".blast-radius.toml": "" })).inert("a"), false);
  });
});
