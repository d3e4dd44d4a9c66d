// `blast-radius tests`: the test files to run.
import type { Report } from "../protocol/report";
import { trustVerdict } from "../protocol/wording";
import { formatJson } from "../report/formats";
import { note, print, printLines } from "./output";
import { type CommonFlags, withSession } from "./session";

const MOST_REASONS = 5;

export interface TestsFlags extends CommonFlags {
  format: string;
  null?: boolean;
}

export function tests(flags: TestsFlags): Promise<number> {
  return withSession(flags, async (session) => {
    const { report } = await session.analyse();
    explainSelection(report);
    const files = report.tests.files.map(({ file }) => file);
    await (flags.format === "json" ? print(formatJson(report.tests)) : printLines(files, flags.null ? "\0" : "\n"));
    return 0;
  });
}

/** Says on stderr why a selection is wider, or emptier, than the user may expect. */
export function explainSelection({ tests: { kind, files, total }, trust }: Report): void {
  if (total === 0) note("no test files were found; name yours with `tests` in .blast-radius.toml");
  else if (kind === "all") note("selecting every test file, because the change could not be narrowed");
  else if (files.length === 0) note("no test reaches the change");
  if (trust.fully_verified) return;
  note(trustVerdict(trust));
  for (const { kind: cause, file, message } of trust.uncertainties.slice(0, MOST_REASONS))
    note(`${cause}: ${file === undefined || message.includes(file) ? "" : `${file}: `}${message}`);
}
