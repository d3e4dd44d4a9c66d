// Works out which two sides each source of a change compares. Nothing is checked out or fetched.
import { UserError } from "../base/errors";
import { nearestChoice } from "../base/nearest";
import { joinPath } from "../base/paths";
import type { Backend } from "./backend";
import { commitBaseline, workingTreeBaseline, type Baseline, type BaselineContext } from "./baseline";
import { assumeChange, sortByPath } from "./changes";
import { shallowCommits } from "./layout";
import { filesOnDisk } from "./snapshot";
import type { ChangeSource } from "./types";

const USUAL_DEFAULT_BRANCHES = ["main", "master", "trunk", "develop"];

export async function loadBaseline(context: BaselineContext, source: ChangeSource): Promise<Baseline> {
  const { git } = context;
  switch (source.kind) {
    case "uncommitted":
      return workingTreeBaseline(context, "uncommitted work", await git.resolveCommit("HEAD"));
    case "since":
      return upTo(context, source.since, await divergence(git, source.since, source.until), source.until);
    case "exact":
      return upTo(context, source.base, await requireCommit(git, source.base), source.until);
    case "branch": {
      if (!(await git.resolveCommit("HEAD"))) return loadBaseline(context, { kind: "uncommitted" });
      return loadBaseline(context, { kind: "since", since: await defaultBranch(git) });
    }
    case "patch": {
      const { workingTreePatchBaseline } = await import("./patch");
      const base = source.since === undefined ? await git.resolveCommit("HEAD") : await divergence(git, source.since);
      return workingTreePatchBaseline(context, source.label, source.patch, base);
    }
    case "pull-request":
      return (await import("./pull-request")).pullRequestBaseline(context, source.number);
    case "files":
      return namedFilesBaseline(context, source.paths);
  }
}

async function upTo(context: BaselineContext, baseName: string, base: string, until?: string): Promise<Baseline> {
  if (until === undefined) return workingTreeBaseline(context, `diff against ${baseName}`, base);
  return commitBaseline(context, `diff of ${until} against ${baseName}`, base, await requireCommit(context.git, until));
}

async function requireCommit(git: Backend, revision: string): Promise<string> {
  const commit = await git.resolveCommit(revision);
  if (commit) return commit;
  if (revision === "HEAD")
    throw new UserError("HEAD has no commit yet; commit something, or measure uncommitted work.");
  const name = revision.replace(/[~^].*/s, "");
  const names = ["HEAD", ...(await git.refNames())];
  const nearest = names.includes(name)
    ? undefined
    : (names.find((ref) => ref.endsWith(`/${name}`)) ?? nearestChoice(name, names));
  const remedy = nearest
    ? `did you mean ${JSON.stringify(nearest + revision.slice(name.length))}?`
    : shallowCommits(git.layout).length > 0
      ? 'this clone is shallow, so fetch more of it with "git fetch --unshallow".'
      : "name a branch, tag or commit that this clone has.";
  throw new UserError(`Unknown ref ${JSON.stringify(revision)}; ${remedy}`);
}

async function divergence(git: Backend, since: string, until = "HEAD"): Promise<string> {
  const base = await git.mergeBase(await requireCommit(git, since), await requireCommit(git, until));
  if (base) return base;
  const remedy =
    shallowCommits(git.layout).length > 0
      ? ' in this shallow clone; fetch more of it with "git fetch --unshallow"'
      : "; compare them exactly with --base";
  throw new UserError(`${since} and ${until} have no commit in common${remedy}.`);
}

async function defaultBranch(git: Backend): Promise<string> {
  const remotes = [...git.settings.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const names = new Set(await git.refNames());
  const usual = [...USUAL_DEFAULT_BRANCHES, git.settings.get("init.defaultbranch") ?? "main"];
  for (const remote of new Set(["origin", ...remotes.sort()])) {
    const declared = (await git.symbolicTarget(`refs/remotes/${remote}/HEAD`))?.replace("refs/remotes/", "");
    const found = [declared ?? "", ...usual.map((name) => `${remote}/${name}`)].find((name) => names.has(name));
    if (found) return found;
  }
  const local = usual.find((name) => names.has(name));
  if (local) return local;
  throw new UserError(
    'No default branch was found; set one with "git remote set-head origin BRANCH", or use --since-ref.',
  );
}

async function namedFilesBaseline(context: BaselineContext, names: readonly string[]): Promise<Baseline> {
  const [base, working] = await Promise.all([context.git.resolveCommit("HEAD"), context.readWorkingTree()]);
  const all = [...working.entries.keys()];
  const paths = new Set<string>();
  for (const name of names.map((given) => joinPath(given))) {
    const matches = working.entries.has(name)
      ? [name]
      : all.filter((path) => name === "" || path.startsWith(`${name}/`));
    for (const path of matches) paths.add(path);
    if (matches.length > 0) continue;
    const nearest = nearestChoice(name, all.sort());
    const remedy = nearest ? `did you mean ${JSON.stringify(nearest)}?` : "name one that exists and is not ignored.";
    throw new UserError(`The repository has no file ${JSON.stringify(name)}; ${remedy}`);
  }
  return {
    label: "named files",
    base,
    saved: filesOnDisk(context.git, working),
    changes: sortByPath([...paths].map((path) => assumeChange(path, working.entries.get(path)!.id))),
    conflicts: working.conflicts,
    doubts: working.doubts,
    working,
    fixed: true,
  };
}
