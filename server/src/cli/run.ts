// `blast-radius run`: runs the selected tests with the project's own runners, and records what the result is a result of.
import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { dirname, join, resolve } from "node:path";
import { cacheDirectory } from "../base/cache-directory";
import type { Engine } from "../engine/engine";
import type { Report } from "../protocol/report";
import type { TestRun, TestRunEvent } from "../protocol/test-run";
import { commandLine, count, printable } from "../protocol/wording";
import { formatJson } from "../report/formats";
import { firstFew, note, print, printLines } from "./output";
import { type CommonFlags, withSession } from "./session";
import { explainSelection } from "./tests";

export interface RunFlags extends CommonFlags {
  format: string;
  dryRun?: boolean;
  output?: string;
}

const EXIT_CODES = { passed: 0, failed: 1, stale: 2, incomplete: 2 };
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function run(flags: RunFlags): Promise<number> {
  return withSession(flags, async (session) => {
    const { engine, request } = session;
    const isJson = flags.format === "json";
    const rootHash = createHash("sha256").update(engine.root).digest("hex").slice(0, 16);
    const resultFile = resolve(flags.output ?? join(cacheDirectory(), "runs", `${rootHash}.json`));
    // First of all, so that no failure below leaves an older result looking current.
    if (!flags.dryRun) rmSync(resultFile, { force: true });

    const { report } = await session.analyse();
    const { tests, fingerprint } = report;
    explainSelection(report);
    if (tests.without_runner.length > 0) note(`no test runner was found for ${firstFew(tests.without_runner)}`);
    if (flags.dryRun) {
      await (isJson ? print(formatJson(tests.commands)) : printLines(tests.commands.map(commandLine).map(printable)));
      return 0;
    }

    // The tests run on the working tree, whichever change selected them.
    const treeFingerprint = async (): Promise<string> =>
      (await session.analyse({ source: { kind: "uncommitted" } })).report.fingerprint;
    const before = request.source?.kind === "uncommitted" ? fingerprint : await treeFingerprint();
    const testRun = await runUntilInterrupted(engine, report, isJson);
    if (typeof testRun === "string") return 128 + constants.signals[testRun];
    const { outcome, executions } = testRun;
    engine.refresh();
    const isStale = (await treeFingerprint()) !== before;
    const isIncomplete = tests.without_runner.length > 0 || outcome !== "passed";
    const status = outcome === "failed" ? "failed" : isStale ? "stale" : isIncomplete ? "incomplete" : "passed";

    const files = tests.files.map(({ file }) => file);
    const { source, trust } = report;
    const { kind, without_runner } = tests;
    const result = { schema: 1, status, source, fingerprint, kind, files, commands: executions, without_runner, trust };
    mkdirSync(dirname(resultFile), { recursive: true });
    writeFileSync(resultFile, formatJson(result));
    if (isJson) await print(formatJson(result));
    const passed =
      files.length === 0 ? "no test was run" : `${files.length} of ${count(tests.total, "test file")} passed`;
    const verdicts = {
      passed: kind === "all" ? passed : `${passed}; this is not a full run`,
      failed: "tests failed",
      stale:
        "the working tree changed while the tests ran, so there is no result; run again, and have git ignore what tests write",
      incomplete: "not every selected test could be run; run the rest yourself, as `blast-radius tests` lists them",
    };
    note(`${verdicts[status]} (saved in ${resultFile})`);
    return EXIT_CODES[status];
  });
}

/** The run, or the signal with which the user stopped us. */
async function runUntilInterrupted(
  engine: Engine,
  report: Report,
  keepStdout: boolean,
): Promise<TestRun | NodeJS.Signals> {
  const interruption = new AbortController();
  const { signal } = interruption;
  const interrupt = (received: NodeJS.Signals): void => interruption.abort(received);
  const streams = { stdout: keepStdout ? process.stderr : process.stdout, stderr: process.stderr };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    const testRun = await engine.runTests(report, { signal, streams, onEvent: noteEvent });
    return signal.aborted ? (signal.reason as NodeJS.Signals) : testRun;
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

function noteEvent(event: TestRunEvent): void {
  if (event.kind === "command") note(commandLine(event.command));
  else if (event.kind === "not-started")
    note(`${event.program} could not be started (${event.cause}); install it, or put it on PATH`);
}
