// `blast-radius callers`: who uses each subject.
import type { CallersOptions } from "../engine/engine";
import { askForCallers } from "../engine/questions";
import { formatCallers, formatJson } from "../report/formats";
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
