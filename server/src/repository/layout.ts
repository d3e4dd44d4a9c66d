// Finds the repository around a directory by looking at files alone, so both back ends agree and the `GIT_*`
// variables of a hook have no say.
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors";
import { readOrEmpty } from "./disk";

/** Real paths. The two git directories differ in a linked worktree. */
export interface Layout {
  root: string;
  gitDirectory: string;
  commonDirectory: string;
}

export function findLayout(start: string): Layout {
  if (!existsSync(start))
    throw new UserError(`${start} does not exist; name a folder in a repository.`, "no-repository");
  for (let directory = realpathSync.native(start); ; directory = dirname(directory)) {
    const layout = layoutAt(directory);
    if (layout) return layout;
    if (isBare(directory)) throw bareRepository(directory);
    if (dirname(directory) === directory)
      throw new UserError(`${start} is not in a git repository; open one, or run "git init".`, "no-repository");
  }
}

/** The repository whose root is exactly `root`. */
export function layoutAt(root: string): Layout | undefined {
  const marker = join(root, ".git");
  if (!existsSync(marker)) return undefined;
  const pointer = statSync(marker).isFile() ? /^gitdir: (.+)/.exec(readOrEmpty(marker))?.[1] : undefined;
  const gitDirectory = pointer === undefined ? marker : resolve(root, pointer);
  const commonDirectory = resolve(gitDirectory, readOrEmpty(join(gitDirectory, "commondir")).trim());
  if (existsSync(join(gitDirectory, "HEAD")) && existsSync(commonDirectory))
    return {
      root,
      gitDirectory: realpathSync.native(gitDirectory),
      commonDirectory: realpathSync.native(commonDirectory),
    };
  if (pointer === undefined) return undefined;
  throw new UserError(
    `${marker} points to ${gitDirectory}, which is not a git directory; run "git worktree repair".`,
    "unsupported-layout",
  );
}

export function bareRepository(directory: string): UserError {
  return new UserError(`${directory} is a bare repository; use a clone or a worktree of it.`, "unsupported-layout");
}

/** The commits at which a shallow clone was cut. */
export function shallowCommits(layout: Layout): string[] {
  return readOrEmpty(join(layout.commonDirectory, "shallow")).split("\n").filter(Boolean).sort();
}

function isBare(directory: string): boolean {
  const looksLikeOne = ["HEAD", "objects", "refs"].every((name) => existsSync(join(directory, name)));
  return looksLikeOne && /^[ \t]*bare\s*=\s*true/m.test(readOrEmpty(join(directory, "config")));
}
