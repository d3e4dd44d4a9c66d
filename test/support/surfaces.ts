// Reads the counts off every surface as a user would, and compares them.
import assert from "node:assert/strict";
import { graphOf } from "../../client/src/graph/model";
import { Reach, summaryOf, totalsOf } from "../../client/src/outline/reach";
import type { Row } from "../../client/src/outline/row";
import { outlineOf } from "../../client/src/outline/sections";
import { pictureOf } from "../../client/webview/folding";
import { layOut } from "../../client/webview/layout";
import type { Analysis } from "../../server/src/engine/engine";
import { overviewOf } from "../../server/src/lsp/overview";
import { formatReport } from "../../server/src/report/formats";

export const rowsUnder = (row: Row | undefined): Row[] =>
  (row?.children?.() ?? []).flatMap((child) => (child.mark === "more" ? rowsUnder(child) : child));

export function surfacesOf(analysis: Analysis, dismissed: string[] = []) {
  const reach = new Reach(overviewOf(analysis, "", { uri: "" }));
  const outline = outlineOf(reach, { dismissed });
  const graph = { title: "", note: "", ...graphOf(reach) };
  const picture = pictureOf(graph, { text: "", onlyUnprotected: false, unfolded: {} });
  const section = (label: string) => outline.find((row) => row.label === label);
  return {
    outline,
    section,
    rows: (label: string) => rowsUnder(section(label)),
    graph,
    picture,
    status: summaryOf(totalsOf([reach])),
    markdown: formatReport("markdown", analysis.report, [], { dismissed }),
    short: formatReport("short", analysis.report, []),
  };
}

const numberIn = (text: string | undefined, pattern = /(\d+)/) => Number(pattern.exec(text ?? "")?.[1] ?? 0);
const callersIn = (text = "") =>
  [/(\d+) (?:direct )?caller/, /callers?, (\d+) untested/].map((each) => numberIn(text, each));

function agree(question: string, answers: Record<string, unknown>) {
  const [first] = Object.values(answers);
  const same = Object.fromEntries(Object.keys(answers).map((surface) => [surface, first]));
  assert.deepEqual({ question, ...answers }, { question, ...same });
}

export function assertSurfacesAgree(analysis: Analysis) {
  const { report, findings } = analysis;
  const { section, rows, picture, status, markdown, short } = surfacesOf(analysis);
  const column = (title: string) => numberIn(picture.headings.find((heading) => heading.startsWith(title)));
  const counted = (label: string) => ({ heading: numberIn(section(label)?.detail), rows: rows(label).length });

  agree("changed", {
    ...counted("Changed"),
    graph: column("Changed"),
    status: numberIn(status, /^(\d+) changed/),
    markdown: numberIn(markdown, /^(\d+) definition/m),
  });
  agree("broken", {
    heading: counted("Broken calls").heading,
    rows: rows("Broken calls").flatMap(rowsUnder).length,
    errors: findings.filter(({ code }) => code === "broken-call").length,
    graph: column("Broken"),
    status: numberIn(status, /(\d+) broken/),
    markdown: numberIn(markdown, /; (\d+) broken call/),
    short: numberIn(short, /broken:(\d+)/),
  });
  agree("tests", {
    heading: counted("Tests to run").heading,
    rows: rows("Tests to run")
      .flatMap((row) => (row.role === "browserTests" ? row.children!() : row))
      .filter(({ mark }) => mark === "test").length,
    graph: column("Tests"),
    markdown: numberIn(markdown, /; (\d+) of \d+ test files? to run/),
    short: numberIn(short, /tests:(\d+)/),
  });
  agree("files", {
    ...counted("Files reached"),
    markdown: numberIn(markdown, /^(\d+) of \d+ source file/m),
    short: numberIn(short, /radius:(\d+)/),
  });
  if (report.projects.total > 1) {
    agree("projects", {
      ...counted("Projects affected"),
      markdown: numberIn(markdown, /^(\d+) of \d+ projects/m),
      short: numberIn(short, /projects:(\d+)/),
    });
  }

  for (const row of rows("Changed")) {
    const lenses = analysis
      .lenses(row.file!)
      ?.filter((each) => each.changed && each.line === row.line && each.name === row.label);
    const lens = lenses?.length === 1 && !row.detail?.includes("removed") ? lenses[0] : undefined;
    if (!lens) continue;
    const counts = [lens.callers, lens.untested];
    const warning = findings.find(
      ({ code, file, line, column: at }) =>
        code === "untested-reach" && file === lens.file && line === lens.line && at === lens.column,
    );
    agree(`callers of ${lens.name}`, {
      lens: counts,
      row: callersIn(row.detail),
      ...(warning && lens.untested > 0 && { warning: callersIn(warning.message) }),
      ...(report.changed.length === 1 && { markdown: callersIn(markdown) }),
    });
    if (report.changed.length === 1 && !report.callers.some(({ seam }) => seam))
      agree(`drawn callers of ${lens.name}`, { lens: lens.callers, graph: column("Callers") });
  }

  if (picture.shapes.length === 0) return;
  const { shapes } = layOut(picture, () => 100);
  for (const a of shapes)
    for (const b of shapes)
      assert.equal(Math.sign(Math.round(a.x - b.x)) + 0, Math.sign(a.shape.column - b.shape.column));
}
