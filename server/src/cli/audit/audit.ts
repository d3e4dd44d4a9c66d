// `blast-radius audit`: checks a selection against the failures of a full run, or replays history.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../base/errors";
import { filesOf, parseJunit } from "../../engine/test-results";
import { count, printable, trustVerdict } from "../../protocol/wording";
import { formatJson } from "../../report/formats";
import { firstFew, note, print, printLines } from "../output";
import { readInput } from "../request";
import { type CommonFlags, withSession } from "../session";
import { describeReplay, replay } from "./replay";

export interface AuditFlags extends CommonFlags {
  junit?: string[];
  ledger?: string;
  replay?: number;
  format: string;
}

export function audit(flags: AuditFlags): Promise<number> {
  if ((flags.junit === undefined) === (flags.replay === undefined))
    throw new UserError("audit needs either --junit FILE, the report of a full run, or --replay N");
  return withSession(flags, async (session) => {
    const finish = async (record: object, lines: readonly string[]): Promise<void> => {
      if (flags.ledger !== undefined)
        appendFileSync(flags.ledger, `${JSON.stringify({ time: new Date().toISOString(), ...record })}\n`);
      await (flags.format === "json" ? print(formatJson(record)) : printLines(lines.map(printable)));
    };
    if (flags.replay !== undefined) {
      const record = await replay(flags.replay, session);
      await finish(record, describeReplay(record));
      return 0;
    }

    const { report, testFiles } = await session.analyse();
    const { source, fingerprint, tests, trust } = report;
    const selected = new Set(tests.files.map(({ file }) => file));
    const sorted = await sortFailures(flags.junit!, selected, testFiles, session.engine.root);
    // Whatever file a failure came from, a full run includes it.
    const { caught, escaped, unattributed } = tests.kind === "all" ? { ...sorted, unattributed: [] } : sorted;
    const { kind, total } = tests;
    await finish(
      { schema: 1, source, fingerprint, kind, selected: selected.size, total, caught, escaped, unattributed, trust },
      [
        `Audit of ${source}: ${selected.size} of ${count(total, "test file")} selected.`,
        `${count(caught.length + escaped.length, "test file")} failed; the selection left out ${escaped.length}.`,
        ...escaped.map((file) => `  ${file}`),
        `${trustVerdict(trust)}.`,
      ],
    );
    if (unattributed.length > 0)
      note(
        `no one test file could be found for ${firstFew(unattributed)}; have the reporter write each case's "file" attribute`,
      );
    return escaped.length > 0 ? 1 : unattributed.length > 0 ? 2 : 0;
  });
}

async function sortFailures(
  reports: readonly string[],
  selected: ReadonlySet<string>,
  testFiles: readonly string[],
  root: string,
): Promise<Record<"caught" | "escaped" | "unattributed", string[]>> {
  const runs = [];
  for (const path of reports) runs.push(parseJunit((await readInput(path, "--junit")).toString(), path));
  if (runs.every(({ cases }) => cases === 0))
    throw new UserError(`${firstFew(reports)} holds no test case; give the JUnit report of a full run`);
  const texts = new Map<string, string>();
  const textOf = (file: string): string => {
    try {
      if (!texts.has(file)) texts.set(file, readFileSync(join(root, file), "utf8"));
    } catch {
      // The change may be of a commit that is not checked out.
      texts.set(file, "");
    }
    return texts.get(file)!;
  };
  const [caught, escaped, unattributed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const failure of runs.flatMap(({ failures }) => failures)) {
    const files = filesOf(failure, testFiles, textOf);
    if (files.length === 1) (selected.has(files[0]!) ? caught : escaped).add(files[0]!);
    else if (files.length === 0 || files.some((file) => !selected.has(file))) unattributed.add(failure.name);
  }
  return { caught: [...caught].sort(), escaped: [...escaped].sort(), unattributed: [...unattributed].sort() };
}
