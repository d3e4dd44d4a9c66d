// The view's top row: the last run of the tests, and under it each case that failed and each file that did not run.
import { type CaseResult, count, summaryOfCases, type TestRun } from "../../../server/src/protocol/protocol";
import { fileRow, listed, paged, type Row } from "./row";

export interface RunState extends Pick<TestRun, "cases" | "not_run"> {
  outcome: TestRun["outcome"] | "running";
  /** Of the change that was tested. */
  fingerprint: string;
  files: number;
  /** Only some of the impacted tests were asked for. */
  isPart: boolean;
}

function failureRow({ file, name, line = 1, failed_line = line, message = "" }: CaseResult): Row {
  const explanation = message.split("\n").slice(0, 12).join("\n") || "The output says why it failed.";
  return { key: `${file}\0${name}`, mark: "failed", label: name, explanation, file, line: failed_line };
}

export function outcomeRow(state: RunState, fingerprint: string): Row {
  const { outcome, cases, not_run, files, isPart } = state;
  const problems = [
    ...cases.filter(({ status }) => status === "failed").map(failureRow),
    ...not_run.map(({ file, reason }): Row => ({
      ...fileRow(file),
      mark: "caution",
      detail: `not run: ${reason}`,
      explanation: `Not run: ${reason}.`,
    })),
  ];
  const row = (mark: Row["mark"], label: string, detail: string): Row => ({
    // A row that VS Code has drawn as a leaf would stay folded when it gets children.
    key: problems.length > 0 ? "\0problems" : "\0outcome",
    role: outcome === "running" ? "running" : "outcome",
    mark,
    label,
    detail,
    explanation: `${label}: ${detail}.`,
    expanded: true,
    children: problems.length > 0 ? () => paged(problems, (each) => each) : undefined,
  });
  const summary = listed(summaryOfCases(cases), not_run.length > 0 && `${count(not_run.length, "file")} not run`);
  if (outcome === "running") return row("running", "Running", count(files, "file"));
  if (state.fingerprint !== fingerprint) return row("stale", "Last run is stale", "the code has changed since");
  if (outcome === "cancelled") return row("stale", "Stopped", "no result");
  if (outcome === "incomplete") return row("caution", "Incomplete", summary);
  if (outcome === "failed")
    return row("failed", "Failed", cases.some(({ status }) => status === "failed") ? summary : "see the output");
  return row("passed", "Passed", listed(summary, isPart ? "only those that you chose" : "not a full run"));
}
