// Turns what a user names (a range, a patch, files) into the source of a change.
import { createReadStream, statSync } from "node:fs";
import { UserError } from "../base/errors";
import type { ChangeSource } from "../engine/engine";
import { type Location, repositoryPath } from "../engine/location";
import { parseRange } from "../engine/range";

/** The largest input of each flag, and what to do about a larger one. */
const LIMITS = {
  "--diff": { mebibytes: 32, remedy: "name its commits instead, as A..B, or leave generated files out of it" },
  "--junit": { mebibytes: 256, remedy: "write it without the tests' output, or split it" },
};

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
export async function readInput(path: string, flag: keyof typeof LIMITS): Promise<Buffer> {
  if (path === "-" && process.stdin.isTTY) throw new UserError(`${flag} - reads stdin; pipe the input into it`);
  const { mebibytes, remedy } = LIMITS[flag];
  const requireWithinLimit = (bytes: number): void => {
    if (bytes > mebibytes * 2 ** 20)
      throw new UserError(`${flag} ${path} is over the limit of ${mebibytes} MiB; ${remedy}`);
  };
  try {
    if (path !== "-") requireWithinLimit(statSync(path).size);
    // A pipe has no size, so it is counted as it comes.
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      requireWithinLimit((size += chunk.length));
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`${flag} ${path} cannot be read (${(error as NodeJS.ErrnoException).code}); check the path`);
  }
}
