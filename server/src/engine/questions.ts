// Questions as people and agents put them, shared by the adapters that cannot show a warning.
import { refuseProblems } from "../base/errors";
import type { Analysis, CallersOptions } from "../impact/analysis";
import type { CallersAnswer } from "../protocol/report";
import { type Location, repositorySubject } from "./location";

/** Each subject is answered under the spelling that it was given in. */
export function askForCallers(
  analysis: Analysis,
  subjects: readonly string[],
  { transitive, exclude = [] }: CallersOptions,
  location: Location,
): CallersAnswer {
  const located = (subject: string): string => repositorySubject(subject, location);
  const answer = analysis.callers(subjects.map(located), { transitive, exclude: exclude.map(located) });
  return { ...answer, subjects: answer.subjects.map((entry, index) => ({ ...entry, subject: subjects[index]! })) };
}

export function withSoundConfiguration(analysis: Analysis): Analysis {
  refuseProblems(analysis.configurationProblems);
  return analysis;
}
