// Turns what a user names (a range, a patch, files) into the source of a change.
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { UserError } from "../base/errors";
import type { ChangeSource } from "../engine/engine";
import { type Location, repositoryPath } from "../engine/location";
import { parseRange } from "../engine/range";

export interface SourceFlags {
  range?: string | undefined;
  sinceRef?: string;
  untilRef?: string;
  base?: string;
  branch?: boolean;
  diff?: string;
  pr?: number;
  files?: string[];
}

export async function changeSourceOf(flags: SourceFlags, location: Location): Promise<ChangeSource> {
  const { range, sinceRef: since, untilRef: until, base, branch, diff, pr, files } = flags;
  // Beside a patch, --since-ref only says where history ends.
  const named = {
    "a range": range,
    "--since-ref": diff ? undefined : since,
    "--base": base,
    "--branch": branch,
    "--diff": diff,
    "--pr": pr,
    "--files": files,
  };
  const given = Object.entries(named).flatMap(([flag, value]) => (value === undefined ? [] : [flag]));
  if (given.length > 1) throw new UserError(`${given[0]} and ${given[1]} each name the change; give only one`);
  if (until !== undefined && given[0] !== "--since-ref" && given[0] !== "--base")
    throw new UserError("--until-ref names only the end of the change; name its start with --since-ref or --base");

  if (range !== undefined) return parseRange(range);
  if (diff !== undefined) {
    const label = diff === "-" ? "patch from stdin" : `patch ${diff}`;
    return { kind: "patch", patch: await readInput(diff, "--diff"), label, ...(since && { since }) };
  }
  if (since !== undefined) return { kind: "since", since, ...(until && { until }) };
  if (base !== undefined) return { kind: "exact", base, ...(until && { until }) };
  if (pr !== undefined) return { kind: "pull-request", number: pr };
  if (files !== undefined) return { kind: "files", paths: files.map((path) => repositoryPath(path, location)) };
  return { kind: branch ? "branch" : "uncommitted" };
}

/** "-" is stdin. */
export async function readInput(path: string, flag: string): Promise<Buffer> {
  if (path === "-" && process.stdin.isTTY) throw new UserError(`${flag} - reads stdin; pipe the input into it`);
  try {
    return await (path === "-" ? buffer(process.stdin) : readFile(path));
  } catch (error) {
    throw new UserError(`${flag} ${path} cannot be read (${(error as NodeJS.ErrnoException).code}); check the path`);
  }
}
