// A GitHub pull request, through the `gh` program: from its commits when the clone has them, else from its patch.
import { UserError } from "../base/errors";
import { commitBaseline, type Baseline, type BaselineContext } from "./baseline";
import { applyInMemory, workingTreePatchBaseline } from "./patch";
import { findProgram, runProgram } from "./program";
import { type ListedFile, patchOfFiles } from "./pull-request-files";
import { filesInTree } from "./snapshot";
import type { Doubt } from "./types";

interface PullRequest {
  url?: string;
  baseRefName?: string;
  baseRefOid?: string;
  headRefOid?: string;
  mergeCommit?: { oid?: string } | null;
}

const FIELDS = "url,baseRefName,headRefOid,mergeCommit";

export async function pullRequestBaseline(context: BaselineContext, number: number): Promise<Baseline> {
  const { git } = context;
  const label = `PR #${number}`;
  const pull = await view(context, number);
  const find = async (revision: unknown): Promise<string | undefined> =>
    typeof revision === "string" ? git.resolveCommit(revision) : undefined;
  const [head, merge] = await Promise.all([find(pull.headRefOid), find(pull.mergeCommit?.oid)]);
  const beforeMerge = merge && (await find(`${merge}^`));
  const target =
    (await find(pull.baseRefOid)) ??
    beforeMerge ??
    (pull.baseRefOid ? undefined : await find(`origin/${pull.baseRefName}`));
  const base = head && target && (await git.mergeBase(target, head));
  // A target that already holds the head no longer tells where the work began.
  if (head && base && base !== head) return commitBaseline(context, label, base, head);

  const { patch, doubts } = await patchOf(context, number, pull);
  if (merge) {
    // Its base may be many merges behind, so the two commits are not compared.
    const tree = await context.readTree(merge);
    const applied = await applyInMemory(git, label, patch, tree, filesInTree(git, tree));
    return { ...applied, doubts: [...applied.doubts, ...doubts], base: beforeMerge, conflicts: [] };
  }
  const baseline = await workingTreePatchBaseline(context, label, patch, await find("HEAD"));
  const message = `This clone lacks commits of ${label}, so its patch was read against the working tree; "git fetch origin ${head ? pull.baseRefName : `pull/${number}/head`}" brings them.`;
  return { ...baseline, doubts: [...baseline.doubts, ...doubts, { kind: "pull-request-not-fetched", message }] };
}

async function patchOf(
  context: BaselineContext,
  number: number,
  { url }: PullRequest,
): Promise<{ patch: Buffer; doubts: Doubt[] }> {
  try {
    return { patch: await gh(context, number, ["pr", "diff", String(number), "--color", "never"]), doubts: [] };
  } catch (error) {
    // GitHub refuses a diff of over 300 files or 20,000 lines.
    const [, host, repository] = /^https:\/\/([^/]+)\/([^/]+\/[^/]+)\/pull\//.exec(url ?? "") ?? [];
    if (!host || !/HTTP 406|too_large/.test((error as Error).message)) throw error;
    const endpoint = `repos/${repository}/pulls/${number}/files?per_page=100`;
    const output = await gh(context, number, [
      "api",
      endpoint,
      "--hostname",
      host,
      "--paginate",
      "--jq",
      ".[] | @json",
    ]);
    const entries = output
      .toString()
      .split("\n")
      .filter((line) => line.trim() !== "");
    return patchOfFiles(
      entries.map((entry) => parsed<ListedFile>(entry, number)),
      number,
    );
  }
}

async function view(context: BaselineContext, number: number): Promise<PullRequest> {
  const ask = (fields: string): Promise<Buffer> =>
    gh(context, number, ["pr", "view", String(number), "--json", fields]);
  const output = await ask(`baseRefOid,${FIELDS}`).catch((error: Error) => {
    // An older gh does not offer the base's commit.
    if (error.message.includes("Unknown JSON field")) return ask(FIELDS);
    throw error;
  });
  return parsed<PullRequest>(output.toString(), number);
}

function parsed<T>(answer: string, number: number): T {
  try {
    return { ...(JSON.parse(answer) as T) };
  } catch {
    throw new UserError(`gh did not answer in JSON for pull request ${number}; check "gh pr view ${number}".`);
  }
}

async function gh({ git, trusted }: BaselineContext, number: number, args: string[]): Promise<Buffer> {
  if (!trusted) throw new UserError("A pull request is read by running gh; trust this workspace first.");
  const program = findProgram("gh");
  if (!program) throw new UserError("A pull request needs the GitHub CLI; install gh, or pass its patch with --diff.");
  const variables = {
    GH_PROMPT_DISABLED: "1",
    GH_NO_UPDATE_NOTIFIER: "1",
    GH_FORCE_TTY: "",
    CLICOLOR_FORCE: "0",
    NO_COLOR: "1",
  };
  const { succeeded, output, complaint } = await runProgram(program, args, { cwd: git.layout.root, variables });
  if (succeeded) return output;
  throw new UserError(
    `gh could not read pull request ${number} (${complaint}); check the number and "gh auth status".`,
  );
}
