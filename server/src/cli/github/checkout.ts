// Works out which change a workflow run is about, and fetches what a shallow checkout lacks of it.
import { textAt } from "../../base/data";
import { UserError } from "../../base/errors";
import type { ChangeSource } from "../../engine/engine";
import { git } from "../git";

/** Enough for the files that usually change together, without the whole history of a large repository. */
const HISTORY_DEPTH = 1000;

export async function changeOfEvent(root: string, event: unknown, base: string, token: string): Promise<ChangeSource> {
  const commitAt = (...keys: string[]): string | undefined =>
    /^(?!0+$)[\da-f]{40,64}$/.exec(textAt(event, ...keys) ?? "")?.[0];
  const head = (await git(root, ["rev-parse", "HEAD"]))?.trim();
  if (head === undefined) throw new UserError("there is no commit here; run actions/checkout before this action");
  const proposed = commitAt("pull_request", "head", "sha");
  // The commit object names its parents even where a shallow clone hides them.
  const parents = (await git(root, ["cat-file", "commit", head]))?.split("\n\n")[0]!.match(/(?<=^parent )\w+/gm) ?? [];
  const isTestMerge = proposed !== undefined && parents[1] === proposed;
  // On pull_request_target the base is checked out, and the pull request is read without checking it out.
  const until = proposed === undefined || isTestMerge ? head : proposed;
  const defaultBranch = textAt(event, "repository", "default_branch");
  const starts = base
    ? [base]
    : [
        isTestMerge
          ? parents[0]
          : (commitAt("pull_request", "base", "sha") ?? commitAt("merge_group", "base_sha") ?? commitAt("before")),
        defaultBranch,
      ];

  // After a force push the earlier commit may be gone, and the default branch has to serve.
  for (const start of starts.filter((candidate) => candidate !== undefined)) {
    const since = await fetchMergeBase(root, start, until, token);
    if (since !== undefined) return { kind: "since", since, ...(until !== head && { until }) };
  }
  throw new UserError(
    'the base of the change could not be fetched; check out with "fetch-depth: 0", or set the "base" input',
  );
}

/** A name for `start` once the clone holds its merge base with `until`. */
async function fetchMergeBase(root: string, start: string, until: string, token: string): Promise<string | undefined> {
  if (!/^[^-+\s][^\s:]*$/.test(start))
    throw new UserError(`the base "${start}" is not a branch or a commit; correct it`);
  const branch = start.replace(/^origin\//, "");
  const isCommit = /^[\da-f]{40,64}$/.test(start);
  const resolved = async (): Promise<string | undefined> => {
    for (const name of isCommit ? [start] : [`origin/${branch}`, start])
      if ((await git(root, ["merge-base", name, until])) !== undefined) return name;
    return undefined;
  };
  const fetch = async (...flags: string[]): Promise<void> => {
    const wanted = isCommit ? start : `+${branch}:refs/remotes/origin/${branch}`;
    const args = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...flags, "origin", wanted, until];
    if ((await git(root, args)) === undefined && token) await git(root, args, credentials(token));
  };
  const isShallow = async (): Promise<boolean> =>
    (await git(root, ["rev-parse", "--is-shallow-repository"]))?.trim() === "true";

  // A depth is only ever given to a clone that is shallow already.
  if (await isShallow()) await fetch(`--depth=${HISTORY_DEPTH}`);
  if ((await resolved()) === undefined) await fetch(...((await isShallow()) ? ["--unshallow"] : []));
  return resolved();
}

/** For a checkout that kept no credentials. In the environment, so that no process list shows them. */
function credentials(token: string): object {
  return {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `http.${process.env.GITHUB_SERVER_URL ?? "https://github.com"}/.extraheader`,
    GIT_CONFIG_VALUE_0: `AUTHORIZATION: basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`,
  };
}
