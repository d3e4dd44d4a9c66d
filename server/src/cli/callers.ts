// `blast-radius callers`: who uses each subject.
import { formatCallers, formatJson } from "../report/formats";
import type { CallersAnswer } from "../report/report";
import type { Analysis, CallersOptions } from "../engine";
import { type Location, repositorySubject } from "./location";
import { print, terminalOptions } from "./output";
import { type CommonFlags, withSession } from "./session";

export interface CallersFlags extends CommonFlags, CallersOptions {
  format: string;
}

export function callers(subjects: readonly string[], flags: CallersFlags): Promise<number> {
  return withSession(flags, async (session) => {
    const answer = askForCallers(await session.analyse(), subjects, flags, session.location);
    await print(flags.format === "json" ? formatJson(answer) : formatCallers(answer, terminalOptions()));
    return 0;
  });
}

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
