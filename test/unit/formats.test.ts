import assert from "node:assert/strict";
import { markdownWithin } from "../../server/src/cli/github/action";
import { formatReport, REPORT_FORMATS } from "../../server/src/report/formats";

/** One changed function with `callers` untested callers, in files named after `file`. */
function reportOf({ file = "src/invoice.ts", name = "bill", callers = 1 } = {}) {
  const files = Array.from({ length: callers }, (_, index) => (index === 0 ? file : `${index}/${file}`));
  const total = { file: "src/cart.ts", line: 1, name: "total" };
  return {
    schema: 1,
    source: "uncommitted work",
    pending: [],
    fingerprint: "f00d",
    changed: [{ ...total, test: false, kind: "function", change: "edited" }],
    callers: files.map((path) => ({
      file: path,
      line: 4,
      name,
      edge: "exact",
      test: false,
      tested: false,
      calls: "total",
      name_line: 3,
      calls_file: total.file,
      calls_line: total.line,
      distance: 1,
      origins: [0],
    })),
    broken: [],
    tests: {
      kind: "subset",
      files: [
        {
          file: "test/cart.test.ts",
          tier: "likely",
          observed: false,
          basis: "calls",
          proof: [{ file: "test/cart.test.ts", line: 3, name: "(top level)" }, total],
        },
      ],
      commands: [{ cwd: ".", argv: ["node", "--test", "test/cart.test.ts"] }],
      without_runner: [],
      total: 8,
    },
    trust: {
      coverage: "partial",
      fully_verified: false,
      fallback: "targeted",
      uncertainties: [{ kind: "partly-parsed", file, message: `${file} does not parse.` }],
    },
    structural: {
      functions: ["total"],
      narrowing: [{ file: total.file, functions: ["total"] }],
      direct: files.map((path) => ({
        file: path,
        exposure: "calls",
        protection: "none",
        calls: ["total"],
        tests: [],
        tests_in_diff: [],
        entry_point: false,
      })),
      unprotected: files,
      untested_entry_points: [],
      unknown_without_tests: [],
      change_tests_a_dependent: false,
      radius: { files: callers, source_files: 20, share: callers / 20 },
      reach: [{ distance: 1, files }],
      upper_bound: 3,
      unavailable: [],
    },
    projects: {
      total: 3,
      changed: ["src"],
      reached: [{ project: "app", origin: "src", distance: 1, via: null, scope: "dev" }],
      affected: ["app", "src"],
      outside: [],
      inert: [],
      unread: [],
      manifests: {},
    },
    diffusion: {
      files: 1,
      directories: 1,
      subsystems: 1,
      lines_added: 2,
      lines_deleted: 1,
      entropy: 0,
      generated_ignored: 0,
    },
    logical_radius: {
      missing: [
        {
          file: "docs/cart.md",
          confidence: 0.75,
          triggers: [{ file: total.file, shared: 3, commits: 4, confidence: 0.75 }],
        },
      ],
      missing_total: 2,
      no_history: [],
      commits_analysed: 9,
      large_commits_ignored: 0,
    },
  };
}

const format = (name, report = reportOf(), options = {}) => formatReport(name, report, [], options);

describe("the formats of the Report", () => {
  it("all give the trust verdict, except terse, which is one number", () => {
    for (const name of REPORT_FORMATS.filter((other) => other !== "terse"))
      assert.match(format(name), /trust.*partial.*\n$/is, name);
    assert.equal(format("terse"), "2\n");
  });

  it("short is one line of fields", () => {
    assert.equal(
      format("short"),
      "impact files:1 added:2 deleted:1 entropy:0.00 changed:1 callers:1 untested:1 unprotected:1 broken:0 radius:1/20 tests:1/8 projects:2/3 missing:2 trust:partial fallback:targeted\n",
    );
  });

  it("the table fits its width without cutting a path, and has colour only when asked", () => {
    const file = "packages/billing/src/invoice.ts";
    for (const width of [44, 80]) {
      const table = format("table", reportOf({ file }), { width });
      assert.deepEqual(
        table.split("\n").filter((line) => line.length > width),
        [],
      );
      assert.ok(table.includes(`${file}:4`) && !table.includes("\u001b"));
    }
    assert.ok(format("table", reportOf(), { colour: true }).includes("\u001b[1;31mUnprotected callers"));
  });

  it("the table counts the rows that it leaves out, and defuses control characters", () => {
    assert.match(format("table", reportOf({ callers: 23 })), /… and 3 more/);
    assert.ok(!format("table", reportOf({ file: "a\u001b[2J.ts" })).includes("\u001b"));
  });

  it("Markdown puts the urgent first and folds the radius", () => {
    const titles = format("markdown").match(/(?<=^### |<summary>)[\w ]+/gm);
    assert.deepEqual(titles, [
      "Unprotected callers",
      "Tests to run",
      "Projects",
      "Usually changed too",
      "Changed",
      "Radius",
      "Diffusion",
      "Uncertainties",
    ]);
  });

  it("Markdown keeps names as text", () => {
    const markdown = format("markdown", reportOf({ file: "@team/<b>[x](y)|`#1\n# h.ts" }));
    assert.ok(markdown.includes("| ``@team/<b>[x](y)\\|`#1\\u000a# h.ts:4`` | `bill` |"));
    assert.ok(markdown.includes("@&#8203;team/\\<b\\>\\[x\\](y)\\|\\`#&#8203;1\\\\u000a# h.ts does not parse."));
  });

  it("Markdown can be made to fit a size, with every section still there", () => {
    const report = reportOf({ file: `${"ü".repeat(900)}.ts`, callers: 400 });
    const markdown = markdownWithin(report, 50, 65_000);
    assert.ok(Buffer.byteLength(markdown) <= 65_000);
    assert.match(markdown, /Unprotected callers.*and \d+ more.*Tests to run.*<\/details>/s);
    assert.match(markdownWithin(report, 50, 500), /Trust: partial.*too long/s);
  });

  it("SARIF has 1-based columns, encoded paths and no accidental placeholders", () => {
    const span = { file: "a b/#1.ts", line: 4, column: 2, length: 5 };
    const finding = {
      ...span,
      code: "broken-call",
      severity: "error",
      message: "f({0}) is gone",
      related: [{ ...span, message: "was here" }],
    };
    const [run] = JSON.parse(formatReport("sarif", reportOf(), [finding])).runs;
    const [{ ruleIndex, level, message, locations, relatedLocations }] = run.results;
    assert.deepEqual(
      [run.tool.driver.rules[ruleIndex].id, level, message.text, relatedLocations.length],
      ["broken-call", "error", "f({{0}}) is gone", 1],
    );
    assert.deepEqual(locations[0].physicalLocation, {
      artifactLocation: { uri: "a%20b/%231.ts", uriBaseId: "%SRCROOT%" },
      region: { startLine: 4, startColumn: 3, endLine: 4, endColumn: 8 },
    });
  });

  it("the diagrams draw an arrow from each caller, and quote its name", () => {
    const report = reportOf({ name: 'say"<x>\\' });
    assert.ok(format("dot", report).includes('n1 [label="say\\"<x>\\\\ (untested)\\nsrc/invoice.ts"'));
    assert.match(format("dot", report), /n1 -> n0;/);
    assert.ok(format("mermaid", report).includes('n1["say#34;#60;x#62;#92; (untested)<br/>src/invoice.ts"]'));
  });

  it("Mermaid stays within what it can draw, and says so", () => {
    const diagram = format("mermaid", reportOf({ callers: 600 }));
    assert.equal(diagram.match(/-->/g).length, 151);
    assert.match(diagram, /450 further items left out/);
  });
});
