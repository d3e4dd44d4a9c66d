// The body of action.yml: reports on the change of a workflow run. Inputs arrive in the environment, never in a shell line.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { firstLineOf, valueAt } from "../../base/data";
import { UserError } from "../../base/errors";
import { suggestChoice } from "../../base/nearest";
import type { Analysis } from "../../engine/engine";
import type { Report } from "../../protocol/report";
import { printable } from "../../protocol/wording";
import { formatReport } from "../../report/formats";
import { failedGates, GATES } from "../impact";
import { print } from "../output";
import { type CommonFlags, withSession } from "../session";
import { changeOfEvent } from "./checkout";
import { LONGEST_COMMENT, upsertComment } from "./comment";

/** GitHub's limits are 1 MiB for a step's summary, and 1 MB of UTF-16 for all the outputs of a job. */
const LARGEST_SUMMARY_BYTES = 1_000_000;
const LONGEST_OUTPUT = 400_000;

const input = (name: string): string => process.env[`INPUT_${name}`]?.trim() ?? "";

export function githubAction(flags: CommonFlags): Promise<number> {
  const { GITHUB_EVENT_PATH, GITHUB_OUTPUT, GITHUB_STEP_SUMMARY } = process.env;
  if (!GITHUB_EVENT_PATH || !GITHUB_OUTPUT || !GITHUB_STEP_SUMMARY)
    throw new UserError("github-action runs only in a GitHub workflow; elsewhere use --format markdown");
  const event: unknown = JSON.parse(readFileSync(GITHUB_EVENT_PATH, "utf8"));
  const gates = (input("FAIL_ON").match(/[^\s,]+/g) ?? []).map((gate) => choiceOf("fail-on", gate, GATES));
  const wantsComment = choiceOf("comment", input("COMMENT").toLowerCase() || "true", ["true", "false"]) === "true";
  const ignore = input("IGNORE")
    .split(/\s*\n\s*/)
    .filter(Boolean);

  return withSession({ ...flags, ignore }, async (session) => {
    const source = await changeOfEvent(session.engine.root, event, input("BASE"), input("GITHUB_TOKEN"));
    session.engine.refresh();
    const analysis = await session.analyse({ source, history: "wait" });
    const { report } = analysis;
    appendFileSync(GITHUB_OUTPUT, outputsOf(report));
    appendFileSync(GITHUB_STEP_SUMMARY, markdownWithin(report, 500, LARGEST_SUMMARY_BYTES));
    if (input("SARIF_FILE")) writeSarif(input("SARIF_FILE"), analysis);
    await print(formatReport("short", report, []));
    if (wantsComment) await comment(report, valueAt(event, "pull_request", "number"));
    const failures = failedGates(analysis, gates);
    for (const failure of failures) await annotate("error", `Blast Radius ${failure}`);
    return failures.length > 0 ? 1 : 0;
  });
}

function writeSarif(path: string, { report, findings, changedLineNear }: Analysis): void {
  const sarif = formatReport("sarif", report, findings, { changedLineNear });
  try {
    writeFileSync(path, sarif);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(`the input sarif-file names ${path}, which cannot be written (${code}); check its folder`);
  }
}

function choiceOf<T extends string>(name: string, value: string, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw new UserError(`the input ${name} cannot be "${value}"; ${suggestChoice(value, choices)}`);
}

/** JSON holds no line break, so no name can add an output of its own. */
function outputsOf({ tests, projects }: Report): string {
  const files = JSON.stringify(tests.files.map(({ file }) => file));
  const fits = files.length <= LONGEST_OUTPUT;
  return `kind=${fits ? tests.kind : "all"}\ntests=${fits ? files : "[]"}\nprojects=${JSON.stringify(projects.affected)}\n`;
}

/** Shortens every list alike until the text fits, so that no section is lost and no table is cut in half. */
export function markdownWithin(report: Report, mostRows: number, mostBytes: number): string {
  for (let rows = mostRows; ; rows >>= 1) {
    const text = formatReport("markdown", report, [], { rows });
    if (Buffer.byteLength(text) <= mostBytes) return text;
    if (rows === 0) return `${text.split("\n\n", 3).join("\n\n")}\n\nThe rest is too long to show here.\n`;
  }
}

/** The summary and the outputs stand without the comment, so failing to post it does not fail the job. */
async function comment(report: Report, number: unknown): Promise<void> {
  const { GITHUB_API_URL: api, GITHUB_REPOSITORY: repository } = process.env;
  const token = input("GITHUB_TOKEN");
  if (typeof number !== "number" || !api || !repository || !token) return;
  const marker = "<!-- blast-radius -->\n";
  try {
    const body = marker + markdownWithin(report, 50, LONGEST_COMMENT - marker.length);
    await upsertComment({ api, repository, number, token }, marker, body);
  } catch (error) {
    await annotate(
      "warning",
      `Blast Radius could not comment (${firstLineOf(error)}). The report is in the job summary.`,
    );
  }
}

function annotate(level: "warning" | "error", message: string): Promise<void> {
  return print(`::${level}::${printable(message).replaceAll("%", "%25")}\n`);
}
