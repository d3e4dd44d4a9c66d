// Answers about the whole change or about one function, for the extension's views and its language-model tool.
import { UserError } from "../base/errors";
import type { Analysis } from "../engine/engine";
import type { Overview, SubjectParams } from "../protocol/protocol";
import type { Place } from "../protocol/report";

/** Edits move a function, so it is found again by name, nearest to where it was. */
function follow(analysis: Analysis, { file, name, line }: Place): Place {
  const [nearest] = (analysis.lenses(file) ?? [])
    .filter((lens) => lens.name === name)
    .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
  const found = analysis.functionAt(file, nearest?.line ?? line);
  if (found?.name !== name) throw new UserError(`${name} is no longer in ${file}.`);
  return found;
}

/** A subject as `blast-radius callers` takes it. */
export function functionNamed(analysis: Analysis, subject: string): Place {
  const { file, line, name, candidates } = analysis.callers([subject]).subjects[0] ?? {};
  if (file !== undefined && line !== undefined && name !== undefined) return { file, line, name };
  const advice = candidates?.length ? `Ask for one of: ${candidates.join(", ")}` : "Give it as file:name or file:line.";
  throw new UserError(`"${subject}" names no single function. ${advice}`);
}

export function overviewOf(analysis: Analysis, file: string, params: SubjectParams): Overview {
  const { configurationProblems } = analysis;
  const atLine = params.line === undefined ? undefined : analysis.functionAt(file, params.line);
  const subject = params.subject ? follow(analysis, params.subject) : atLine;
  const report = subject && analysis.reportFor(subject.file, subject.line);
  if (subject && report) return { report, subject, flagged: [], configurationProblems };
  const flagged = analysis.findings
    .filter(({ code }) => code === "unprotected-caller")
    .map(({ file, line, severity, foldedFrom }) => ({ file, line, severity: foldedFrom ?? severity }));
  return { report: analysis.report, flagged, configurationProblems };
}
