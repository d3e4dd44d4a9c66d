// What the Report says of files that cannot be read, vanish, are empty or have awkward names.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Engine } from "../../server/src/engine/engine";
import { LANGUAGES } from "../../server/src/languages/registry";
import { analysed, callerOf, chainOfModules, doubtsOf, functionNamed, testOf, testsOf } from "../support/analysis";
import { onBothBackEnds, posixOnly } from "../support/back-ends";
import { reportWithMode } from "../support/ordinary-user";
import { SETTINGS } from "../support/polyglot";
import { repositoryWith, write } from "../support/repository";

const BASE = {
  "package.json": "{}",
  "tsconfig.json": "{}",
  "lib/a.ts": functionNamed("a"),
  "src/b.ts": callerOf("a", "../lib/a", "b"),
  "test/b.test.ts": testOf("b", "../src/b"),
  "test/other.test.ts": 'test("it", () => 1);\n',
};
const EDIT = { "src/b.ts": `${BASE["src/b.ts"]}b();\n` };

const reportWithout = (root: string, ...closed: string[]) =>
  reportWithMode(
    root,
    closed.map((path) => join(root, path)),
    0,
  );

onBothBackEnds("unusual files", () => {
  posixOnly("name changed source that may not be read, and select the tests that load it", () => {
    const { tests, broken, trust } = reportWithout(repositoryWith(BASE, EDIT), "src/b.ts");
    assert.deepEqual([tests.files.map(({ file }) => file), broken], [["test/b.test.ts"], []]);
    assert.match(trust.uncertainties[0]!.message, /^src\/b\.ts was not parsed: it could not be read/);
  });

  posixOnly("name a manifest, settings and a coverage report that may not be read", () => {
    const root = repositoryWith({ ...BASE, ".gitignore": "lcov.info" }, { ...EDIT, "lcov.info": "TN:\n" });
    const { trust } = reportWithout(root, "package.json", "tsconfig.json", "lcov.info");
    assert.deepEqual(
      trust.uncertainties.filter(({ kind }) => kind.includes("unreadable")).map(({ file }) => file),
      ["lcov.info", "package.json", "tsconfig.json"],
    );
  });

  posixOnly("do not count as deleted in a folder that may not be read", () => {
    const root = repositoryWith(BASE, EDIT);
    assert.deepEqual(reportWithout(root, "lib"), reportWithout(root));
  });

  it("give the Report of a cold run after they vanish in the middle of indexing", async () => {
    const files = chainOfModules(100);
    const root = repositoryWith({ "package.json": "{}" }, files);
    let doomed = Object.fromEntries(["src/m98.ts", "src/m99.ts", "package.json"].map((path) => [path, null]));
    const onProgress = () => {
      write(root, doomed);
      doomed = {};
    };
    const engine = await Engine.open(root, { onProgress });
    const during = await engine.analyse({ history: "skip" });
    assert.deepEqual([doomed, during.report.broken], [{}, []]);
    assert.ok(doubtsOf(during).includes("skipped-file"));
    engine.refresh();
    assert.deepEqual((await engine.analyse({ history: "skip" })).report, (await analysed(root)).report);
    await engine.dispose();
  });

  it("are followed through names with spaces, accents and a leading dash", async () => {
    const files = {
      "package.json": '{ "devDependencies": { "jest": "*" } }',
      "mon café/-a.ts": functionNamed("a"),
      "-é b.test.ts": testOf("a", "./mon café/-a"),
    };
    const { report } = await analysed(repositoryWith(files, { "mon café/-a.ts": functionNamed("a", 2) }));
    assert.deepEqual(
      [report.changed[0]?.file, report.tests.commands[0]?.argv.at(-1), report.trust.uncertainties],
      ["mon café/-a.ts", "./-é b.test.ts", []],
    );
  });
});

describe("empty files", () => {
  it("raise no doubt as source in any language", async () => {
    const empty = LANGUAGES.filter(({ files }) => !files.areData).flatMap(({ extensions }) =>
      extensions.map((extension) => [`a${extension}`, ""]),
    );
    const { report } = await analysed(repositoryWith(BASE, Object.fromEntries(empty)));
    assert.deepEqual([report.diffusion.files, report.trust.uncertainties], [empty.length, []]);
  });

  it("hide no test as manifests and settings", async () => {
    const empty = Object.fromEntries(Object.keys(SETTINGS).map((path) => [path, ""]));
    const analysis = await analysed(repositoryWith({ ...BASE, ...empty }, EDIT));
    assert.deepEqual(
      [testsOf(analysis), [...new Set(doubtsOf(analysis))]],
      [["test/b.test.ts"], ["unreadable-manifest"]],
    );
  });
});
