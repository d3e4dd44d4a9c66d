// The outline of one Report: the sections that the tree and the report document both show. An empty one is left out.
import {
  count,
  type Dependent,
  fileNameOf,
  NOT_A_FULL_RUN,
  percentage,
  type Report,
  type SelectedTest,
  type Trust,
} from "../../../server/src/protocol/protocol";
import { changedRows } from "./callers";
import type { Reach } from "./reach";
import { listed, paged, type Row } from "./row";

export interface Extras {
  dismissed: readonly string[];
  /** The last run of the tests. */
  outcome?: Row;
}

const fileRow = (file: string): Pick<Row, "key" | "label" | "file" | "namesFile"> => ({
  key: file,
  label: fileNameOf(file),
  file,
  namesFile: true,
});

function section(label: string, detail: string, rows: Row[], more: Partial<Row> = {}): Row[] {
  if (rows.length === 0) return [];
  return [{ key: label, mark: "section", label, detail, expanded: true, children: () => rows, ...more }];
}

function notices({ overview, report, changed }: Reach): Row[] {
  const note = (label: string, explanation: string): Row => ({ key: label, mark: "note", label, explanation });
  return [
    ...overview.configurationProblems.map(({ file, line, message }): Row => {
      return { key: message, mark: "caution", label: message, explanation: message, file, line };
    }),
    ...report.structural.unavailable.map((language) =>
      note(`${language} is not analysed`, `Callers in and of the changed ${language} files are unknown.`),
    ),
    ...(report.logical_radius.unavailable
      ? [note("History could not be read", report.logical_radius.unavailable)]
      : []),
    ...(report.tests.total === 0 && changed.length > 0
      ? [note("This repository has no tests", "Every caller is untested, so none is marked in the editor.")]
      : []),
  ];
}

function brokenSection({ broken }: Report): Row[] {
  const rows = paged(broken, ({ file, line, calls, reason }) => {
    return { key: `${file}\0${calls}`, mark: "broken", label: calls, detail: reason, explanation: reason, file, line };
  });
  return section("Broken calls", String(broken.length), rows);
}

export function sizeOf({ diffusion }: Report): string {
  const { files, directories, lines_added, lines_deleted } = diffusion;
  const spread = directories > 1 ? ` in ${directories} directories` : "";
  return `${count(files, "file")}${spread}, +${lines_added} −${lines_deleted} lines`;
}

const BASES: Record<SelectedTest["basis"], string> = {
  changed: "The change edits this test.",
  calls: "It calls the changed code.",
  imports: "It loads the changed code.",
  route: "It requests a route whose handler the change reaches.",
  seam: "A seam in the configuration links it to the change.",
  coverage: "Coverage data shows it running the changed code.",
  fallback: "The change could not be narrowed; see Trust.",
};

function testRow({ file, tier, basis, proof, observed, flaky }: SelectedTest, hasRunner: boolean): Row {
  const steps = (): Row[] =>
    proof.map((place, index) => ({ ...place, key: String(index), mark: "step", label: place.name }));
  const chain = proof.length > 1 ? ` ${proof.map(({ name }) => name).join(" → ")}` : "";
  return {
    ...fileRow(file),
    mark: "test",
    line: proof[0]?.file === file ? proof[0].line : undefined,
    detail: listed(
      basis === "changed" && "edited",
      tier === "possible" && basis !== "fallback" && "possible",
      observed && "observed",
      flaky && "flaky",
      !hasRunner && "no runner found",
    ),
    explanation: BASES[basis] + chain,
    children: proof.length > 1 ? steps : undefined,
  };
}

function testsSection({ report: { tests }, changed }: Reach, outcome: Row | undefined): Row[] {
  const withoutRunner = new Set(tests.without_runner);
  const likelyFirst = tests.files.toSorted((a, b) => Number(a.tier === "possible") - Number(b.tier === "possible"));
  const rows = paged(likelyFirst, (test) => testRow(test, !withoutRunner.has(test.file)));
  if (rows.length === 0 && tests.total > 0 && changed.length > 0) {
    rows.push({ key: "none", mark: "caution", label: "No test is seen to reach this" });
  }
  const detail = tests.kind === "all" ? `all ${tests.total}` : `${tests.files.length} of ${tests.total}`;
  return section("Tests to run", detail, outcome ? [outcome, ...rows] : rows, {
    role: tests.commands.length > 0 ? "tests" : undefined,
    explanation: NOT_A_FULL_RUN,
    expanded: tests.files.length <= 12 || outcome !== undefined,
  });
}

function projectsSection({ projects }: Report): Row[] {
  if (projects.total < 2) return [];
  const nameOf = (project: string): string => (project === "." ? "the root project" : project);
  const row = (project: string, detail: string, explanation: string): Row => {
    return {
      key: project,
      mark: "project",
      label: nameOf(project),
      detail,
      explanation,
      file: projects.manifests[project],
    };
  };
  const rows = [
    ...projects.changed.map((project) => row(project, "changed", "The change edits files of this project.")),
    ...projects.reached.map(({ project, origin, via, scope }) =>
      scope === "workspace"
        ? row(project, "workspace changed", `Files of its workspace, ${nameOf(origin)}, changed.`)
        : row(
            project,
            listed(`uses ${nameOf(via ?? origin)}`, scope !== "runtime" && scope),
            `It depends on ${nameOf(origin)}${via ? `, through ${nameOf(via)}` : ""}.`,
          ),
    ),
  ];
  const detail = `${rows.length} of ${projects.total}`;
  return section(
    "Projects reached",
    detail,
    paged(rows, (each) => each),
    { expanded: rows.length <= 12 },
  );
}

function missingSection({ logical_radius: { missing, missing_total } }: Report, dismissed: readonly string[]): Row[] {
  const shown = missing.filter(({ file }) => !dismissed.includes(file));
  const rows = shown.map(({ file, confidence, triggers }): Row => {
    const evidence = triggers.map(({ file: trigger, shared, commits }): Row => ({
      key: trigger,
      mark: "evidence",
      label: `in ${shared} of ${commits} commits to ${fileNameOf(trigger)}`,
      file: trigger,
      namesFile: true,
    }));
    return {
      ...fileRow(file),
      mark: "file",
      role: "missing",
      detail: percentage(confidence, 1),
      explanation: `Not in this change, but it changed ${evidence.map(({ label }) => label).join(", and ")}.`,
      children: () => evidence,
    };
  });
  const hidden = missing.length - shown.length;
  if (hidden > 0) rows.push({ key: "dismissed", mark: "note", role: "dismissed", label: `${hidden} dismissed` });
  const detail = missing_total > missing.length ? `top ${shown.length} of ${missing_total}` : String(shown.length);
  return section("Usually change too", detail, rows);
}

const PROTECTIONS: Record<Dependent["protection"], string> = {
  direct: "has tests",
  named: "has a test of its name",
  users: "tested through its users",
  none: "no tests",
};

function filesSection({ structural: { direct, reach, radius } }: Report): Row[] {
  const dependents = new Set(direct.map(({ file }) => file));
  const rows: Row[] = [
    ...direct.map(({ file, protection, exposure, entry_point, calls }): Row => {
      const isBare = protection === "none" && !entry_point;
      return {
        ...fileRow(file),
        mark: isBare && exposure === "calls" ? "untested" : "file",
        detail: listed(
          entry_point ? "entry point" : PROTECTIONS[protection],
          exposure === "elsewhere" && "uses other parts",
        ),
        explanation: calls.length > 0 ? `It calls ${calls.join(", ")}.` : "It imports a changed file.",
      };
    }),
    ...reach.flatMap(({ distance, files }) =>
      files
        .filter((file) => !dependents.has(file))
        .map((file): Row => ({ ...fileRow(file), mark: "file", detail: `distance ${distance}` })),
    ),
  ];
  const detail = `${radius.files} of ${radius.source_files}`;
  return section(
    "Files reached",
    detail,
    paged(rows, (each) => each),
    { expanded: false },
  );
}

const FALLBACKS: Record<Trust["fallback"], string | false> = {
  targeted: false,
  project: "widened to projects",
  "full-run": "run every test",
};

function trustRow({ trust, pending }: Report): Row {
  const doubts = trust.uncertainties.map(({ kind, file, message }): Row => {
    return { key: `${kind}\0${file}`, mark: "caution", label: message, explanation: message, file };
  });
  return {
    key: "Trust",
    mark: "section",
    label: "Trust",
    detail: listed(
      trust.coverage,
      FALLBACKS[trust.fallback],
      pending.length > 0 && `still reading ${pending.join(", ")}`,
    ),
    explanation: trust.fully_verified
      ? "Nothing was seen that could hide a dependency."
      : "Something could hide a dependency, so the answer is wider or less sure.",
    expanded: doubts.length <= 5,
    children: doubts.length > 0 ? () => paged(doubts, (each) => each) : undefined,
  };
}

/** Empty when the welcome text says all there is: nothing changed, or only code that is not analysed. */
export function outlineOf(reach: Reach, { dismissed, outcome }: Extras): Row[] {
  const { report, overview } = reach;
  const changed = overview.subject
    ? section("Callers", "", changedRows(reach))
    : section("Changed", String(reach.changed.length), changedRows(reach), { explanation: sizeOf(report) });
  const sections = [
    ...brokenSection(report),
    ...changed,
    ...testsSection(reach, outcome),
    ...projectsSection(report),
    ...missingSection(report, dismissed),
    ...filesSection(report),
  ];
  const nothingToSay = sections.length === 0 && (reach.isEmpty || report.structural.unavailable.length > 0);
  if (nothingToSay && overview.configurationProblems.length === 0) return [];
  const harmless: Row[] =
    sections.length === 0 && !reach.isEmpty
      ? [{ key: "harmless", mark: "note", label: "No code changed in a way that matters", detail: sizeOf(report) }]
      : [];
  return [...notices(reach), ...harmless, ...sections, trustRow(report)];
}
