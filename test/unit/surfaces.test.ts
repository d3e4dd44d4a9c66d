// What the lens, the warning, the view, the graph and the formats say of one change.
import assert from "node:assert/strict";
import { textOf } from "../../client/src/outline/text";
import { formatReport } from "../../server/src/report/formats";
import { analysed, callerOf, functionNamed, testOf } from "../support/analysis";
import { caseNames, readCase } from "../support/cases";
import { commit, repositoryWith, write } from "../support/repository";
import { assertSurfacesAgree, rowsUnder, surfacesOf } from "../support/surfaces";

const NEIGHBOUR = "export function twice() {\n  return core() * 2;\n}\n";
const core = (result: number) => functionNamed("core", result) + NEIGHBOUR + functionNamed("other");
const manifest = (name: string, dependencies = {}) => JSON.stringify({ name, dependencies });

const SHOP = {
  "package.json": '{ "private": true, "workspaces": ["*"] }',
  "lib/package.json": manifest("lib"),
  "app/package.json": manifest("app", { lib: "*" }),
  "apart/package.json": manifest("apart"),
  "lib/core.ts": core(1),
  "lib/core.test.ts": testOf("core", "./core"),
  "lib/a.test.ts": testOf("core", "./core"),
  "lib/twice.test.ts": testOf("twice", "./core"),
  "app/bare.ts": callerOf("core", "../lib/core", "bare"),
  "app/safe.ts": callerOf("core", "../lib/core", "safe"),
  "app/a.test.ts": testOf("safe", "./safe"),
  "app/by-neighbour.ts": `\n${callerOf("twice", "../lib/core", "byNeighbour")}`,
  "app/far.ts": `\n\n${callerOf("bare", "./bare", "far")}`,
  "app/unrelated.ts": `\n\n\n${callerOf("other", "../lib/core", "unrelated")}`,
  "app/setup.ts": 'import { core } from "../lib/core";\ncore();\n',
  "app/setup.test.ts": 'import "./setup";\ntest("loads", () => {});\n',
  "apart/alone.test.ts": 'test("alone", () => {});\n',
};
const EDIT = { "lib/core.ts": core(2) };

describe("the counts on every surface", () => {
  it("agree, and the warning tells the lens's callers from those behind a neighbour", async () => {
    const analysis = await analysed(repositoryWith(SHOP, EDIT));
    assertSurfacesAgree(analysis);
    assert.equal(
      analysis.findings.find(({ code }) => code === "untested-reach")!.message,
      "This change to core reaches 4 callers, 1 untested: bare. It also reaches 1 untested function through other calls: byNeighbour.",
    );
    assert.match(surfacesOf(analysis).markdown, /4 direct callers, 1 untested; 1 more through .*, 1 untested;/);
  });

  for (const [title, edit] of Object.entries({
    "an edited test that reaches nothing": { "apart/alone.test.ts": 'test("changed", () => 1);\n' },
    "a file outside every project": { "build.cfg": "1" },
    "a function that is no longer exported": { "lib/core.ts": `\n${core(1).replace("export ", "")}` },
    "broken calls": { "lib/core.ts": functionNamed("other") },
  }))
    it(`agree with ${title}`, async () =>
      assertSurfacesAgree(await analysed(repositoryWith(SHOP, { ...EDIT, ...edit }))));

  it("agree when one call may run either of two changed methods", async () => {
    const shapes = (area: number) =>
      `export interface Shape { area(): number }\n${["A", "B"].map((name) => `export class ${name} implements Shape {\n  area() { return ${area}; }\n}\n`).join("")}`;
    const user = 'import type { Shape } from "./shapes";\nexport const user = (shape: Shape) => shape.area();\n';
    const analysis = await analysed(
      repositoryWith({ "shapes.ts": shapes(1), "user.ts": user }, { "shapes.ts": shapes(2) }),
    );
    const details = surfacesOf(analysis)
      .rows("Changed")
      .map(({ detail }) => detail);
    assert.deepEqual(details, ["1 caller, 1 untested", "1 caller, 1 untested"]);
  });

  it("agree when the changed function and its callers are overloads", async () => {
    const java = (result: number) =>
      `class A {\n  int f() { return ${result}; }\n  int f(int a) { return f(); }\n  int f(int a, int b) { return f(); }\n  int g() { return f(1); }\n}\n`;
    const analysis = await analysed(repositoryWith({ "A.java": java(1) }, { "A.java": java(2) }));
    assertSurfacesAgree(analysis);
    assert.equal(surfacesOf(analysis).rows("Changed")[0].detail, "2 callers, 2 untested");
  });

  it("agree when an overload takes the line of a removed one", async () => {
    const java = (parameters: string, given: string) =>
      `class A {\n  int f(${parameters}) { return 1; }\n  int f() { return 2; }\n  int g() { return f(${given}); }\n}\n`;
    assertSurfacesAgree(
      await analysed(repositoryWith({ "A.java": java("int a", "1") }, { "A.java": java("int a, int b", "1, 2") })),
    );
  });

  const STRIDE = Number(process.env.STRIDE ?? 8);
  for (const name of caseNames().filter((_, index) => index % STRIDE === 0)) {
    it(`agree on ${name}`, async () => {
      const { base, edit, remove } = readCase(name);
      const removed = Object.fromEntries(remove.map((path) => [path, null]));
      assertSurfacesAgree(await analysed(repositoryWith(base, { ...edit, ...removed })));
    });
  }
});

describe("the view, the report and the graph", () => {
  let shown: ReturnType<typeof surfacesOf>;
  before(async () => (shown = surfacesOf(await analysed(repositoryWith(SHOP, EDIT)))));

  it("put the function's own test first, then the others by their distance", () => {
    const order = ["lib/core.test.ts", "lib/a.test.ts", "lib/twice.test.ts", "app/a.test.ts", "app/setup.test.ts"];
    assert.deepEqual(
      shown.rows("Tests to run").map(({ file }) => file),
      order,
    );
    assert.deepEqual(
      shown.graph.nodes.filter(({ kind }) => kind === "test").map(({ file }) => file),
      order,
    );
    assert.deepEqual(shown.markdown.match(/(?<=^\| `)\S+\.test\.ts/gm), order);
  });

  it("open each file at its use", () => {
    const places = (label: string) =>
      shown
        .rows(label)
        .map(({ file, line }) => `${file}:${line}`)
        .sort();
    assert.deepEqual(places("Files reached"), [
      "app/bare.ts:3",
      "app/by-neighbour.ts:4",
      "app/far.ts:5",
      "app/safe.ts:3",
      "app/setup.ts:2",
    ]);
    assert.deepEqual(places("Other users of changed files"), ["app/unrelated.ts:6"]);
  });

  it("name a top level by its file", () => {
    const { explanation } = shown.rows("Tests to run").at(-1)!;
    assert.match(explanation!, /app\/setup\.test\.ts → app\/setup\.ts → core$/);
    const report = textOf([], shown.outline).text;
    for (const text of [report, shown.markdown]) assert.doesNotMatch(text, /\(top level\) →|→ \(top level\)/);
  });

  it("tell broken calls apart by the function around each, and draw them", async () => {
    const edit = { "lib/core.ts": core(1).replace("core()", "core(amount: number)") };
    const { rows, graph, picture } = surfacesOf(await analysed(repositoryWith(SHOP, edit)));
    const [cause, ...others] = rows("Broken calls");
    const labels = ["bare", "safe", "setup.ts", "a.test.ts", "core.test.ts", "twice"];
    assert.deepEqual([cause.label, others, rowsUnder(cause).map(({ label }) => label)], ["core", [], labels]);
    assert.deepEqual(
      graph.nodes.filter(({ kind }) => kind === "broken").map(({ label }) => label),
      labels,
    );
    assert.equal(picture.edges.filter(([from]) => from.includes("broken")).length, labels.length);
  });

  it("leave a dismissed file out of the Markdown too", async () => {
    const root = repositoryWith(SHOP);
    for (const n of [3, 4, 5]) commit(root, { "lib/core.ts": core(n), "notes.md": `${n}`, "plan.md": `${n}` });
    write(root, EDIT);
    const { section, markdown } = surfacesOf(await analysed(root, { history: "wait" }), ["notes.md"]);
    assert.equal(section("Usually change too")!.detail, "1");
    assert.match(markdown, /1 file missing from the change, and 1 dismissed[^]*plan\.md/);
    assert.doesNotMatch(markdown, /notes\.md/);
  });

  it("select no test for an exported picture or a declared entry point", async () => {
    const { tests } = (
      await analysed(repositoryWith(SHOP, { "blast-radius.svg": "<svg/>", ".blast-radius.toml": "[impact]\n" }))
    ).report;
    assert.deepEqual([tests.kind, tests.files], ["subset", []]);
  });
});

describe("SARIF on a pull request", () => {
  /** The results of one rule, each as "file:line message". */
  async function results(edit: Record<string, string | null>, rule: string) {
    const { report, findings, changedLineNear } = await analysed(repositoryWith(SHOP, edit));
    const [run] = JSON.parse(formatReport("sarif", report, findings, { changedLineNear })).runs;
    const placeOf = ({ physicalLocation: { artifactLocation, region } }) =>
      `${artifactLocation.uri}:${region.startLine}`;
    return run.results
      .filter(({ ruleId }) => ruleId === rule)
      .map(({ locations, relatedLocations, message }) => {
        for (const [, text, id] of message.text.matchAll(/\[(.*?)\]\((\d+)\)/g))
          assert.equal(placeOf(relatedLocations.find((related) => related.id === Number(id))), text);
        return `${placeOf(locations[0])} ${message.text}`;
      });
  }

  it("lies on the edited line of the function, not on its name, and links the callers", async () => {
    const [result] = await results({ "lib/core.ts": `// Added above.\n${core(2)}` }, "untested-reach");
    assert.match(result, /^lib\/core\.ts:3 .* See \[app\/bare\.ts:3\]\(0\), \[app\/by-neighbour\.ts:4\]\(1\)\.$/);
  });

  it("lies on the new name of a renamed function", async () => {
    const [result, ...others] = await results(
      { "lib/core.ts": core(1).replace("other", "renamed") },
      "breaking-change",
    );
    assert.match(result, /^lib\/core\.ts:7 This change breaks \d uses? of other: .*\[app\/unrelated\.ts:\d\]\(0\)/);
    assert.ok(others.every((other) => other.startsWith("lib/core.ts:7 ")));
  });

  it("lies on another file's edit when a file was deleted", async () => {
    const found = await results({ "app/bare.ts": null, "lib/core.ts": core(2) }, "breaking-change");
    assert.deepEqual([...new Set(found.map((result) => result.split(" ")[0]))], ["lib/core.ts:2"]);
  });
});
