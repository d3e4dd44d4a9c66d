import assert from "node:assert/strict";
import { Engine } from "../../server/src/engine/engine";
import { repositoryWith, write } from "../support/repository";

const FARE = "export function fare() {\n  return 30;\n}\n";
const CALLER = 'import { fare } from "../money/fare";\nexport const pass = () => fare() + fare();\n';
const many = (count, pathOf, text) => Object.fromEntries(Array.from({ length: count }, (_, at) => [pathOf(at), text]));
const callers = (count, layer) => many(count, (at) => `src/${layer}/${at}.ts`, CALLER);
const BROWSER_TESTS = many(3, (at) => `cypress/e2e/${at}.cy.ts`, 'it("opens", () => {});\n');

async function afterEdit(files, edit = { "src/money/fare.ts": FARE.replace("30", "35") } as Record<string, string>) {
  const root = repositoryWith({
    "package.json": '{ "name": "kiosk" }',
    "src/money/fare.ts": FARE,
    "src/money/fare.test.ts": 'import { fare } from "./fare";\nit("costs", () => fare());\n',
    ...files,
  });
  write(root, edit);
  const engine = await Engine.open(root);
  try {
    const { report, findings } = await engine.analyse({ history: "skip" });
    const since = await engine.analyse({ history: "skip", source: { kind: "exact", base: "HEAD" } });
    return { report, findings, since: since.report, affected: (await engine.projects()).affected };
  } finally {
    await engine.dispose();
  }
}

const severities = (findings, code) => findings.filter((each) => each.code === code).map(({ severity }) => severity);

describe("warnings", () => {
  it("are one for a function that uses the change twice", async () => {
    const { findings } = await afterEdit(callers(1, "pages"));
    const [warning, ...others] = findings.filter(({ code }) => code === "unprotected-caller");
    assert.deepEqual([others, warning!.related.at(-1)!.message], [[], "It is used here too"]);
  });

  it("are one, on the change, when it has many untested callers", async () => {
    const { findings, report } = await afterEdit(callers(11, "views"));
    assert.deepEqual(severities(findings, "untested-reach"), ["warning"]);
    assert.deepEqual(severities(findings, "unprotected-caller"), Array(11).fill("hint"));
    assert.equal(report.structural.unprotected.length, 11);
  });

  it("leave out a layer that only browser tests cover, which is named once", async () => {
    const { findings, report } = await afterEdit({ ...callers(20, "views"), ...callers(1, "jobs"), ...BROWSER_TESTS });
    assert.deepEqual(severities(findings, "unprotected-caller"), ["warning"]);
    assert.deepEqual(report.structural.unprotected, ["src/jobs/0.ts"]);
    assert.deepEqual(report.structural.tested_from_outside, ["src/views"]);
  });
});

describe("what CI is told", () => {
  it("stays wide for a file that only CI reads, unlike the answer for uncommitted work", async () => {
    const { report, since, affected } = await afterEdit({}, { Dockerfile: "FROM node\n" });
    assert.deepEqual([report.tests.files, since.tests.kind, affected], [[], "all", ["."]]);
  });

  it("takes in the projects that only an alias joins to the change", async () => {
    const { affected } = await afterEdit({
      "tsconfig.json": '{ "compilerOptions": { "paths": { "@money": ["./src/money/fare.ts"] } } }',
      "src/money/package.json": '{ "name": "money" }',
      "web/package.json": '{ "name": "web" }',
      "web/pass.ts": 'import { fare } from "@money";\nfare();\n',
    });
    assert.deepEqual(affected, ["src/money", "web"]);
  });
});
