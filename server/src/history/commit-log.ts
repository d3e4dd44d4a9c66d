// The files that each commit touched, read from git once and kept in the user's cache directory.
// The order always comes from git and a commit's record never changes, so a warm read equals a cold one.
import { CacheFile } from "../base/cache-file";
import { isPartialClone, type Backend, type CommitChanges } from "../repository/backend";
import { shallowCommits } from "../repository/layout";

/** Older commits are no evidence, which bounds time and memory. */
export const MAX_HISTORY_COMMITS = 100_000;
/** Records of other branches that are kept, so that switching back costs nothing. */
const MAX_SPARE_COMMITS = 10_000;
const MAX_CACHED_REPOSITORIES = 50;
/** Each batch starts git anew, and must end within its time limit. */
const READ_BATCH = 4000;
const FORMAT = 1;

export const MODIFIED = -1;
export const ADDED = -2;

/** Id, time, then two numbers for each file: its index in `paths`, and MODIFIED, ADDED or the index of its old path. */
export type CommitRecord = [id: string, time: number, files: number[]];

export interface CommitLog {
  end: string;
  paths: string[];
  /** Newest first. */
  commits: CommitRecord[];
  spare: CommitRecord[];
}

export async function readCommitLog(git: Backend, end: string, signal: AbortSignal): Promise<CommitLog> {
  const shallow = shallowCommits(git.layout);
  // Worktrees share a file. Deepening a clone changes what its oldest commits touched, so it starts a new one.
  const identity = [FORMAT, git.layout.commonDirectory, git.kind, isPartialClone(git.settings), shallow];
  const file = new CacheFile("history", identity, MAX_CACHED_REPOSITORIES);
  const saved = file.read();
  const cached = saved && (JSON.parse(saved.toString()) as CommitLog);
  if (cached?.end === end) return cached;

  // Where a shallow clone was cut, a commit seems to add every file.
  const cut = new Set(shallow);
  const ids = (await git.listCommits(end, MAX_HISTORY_COMMITS, signal)).filter((id) => !cut.has(id));
  const records = new Map([...(cached?.commits ?? []), ...(cached?.spare ?? [])].map((record) => [record[0], record]));
  const paths = new Map(cached?.paths.map((path, index) => [path, index]));
  const unread = ids.filter((id) => !records.has(id));
  for (let start = 0; start < unread.length; start += READ_BATCH)
    for (const commit of await git.readCommits(unread.slice(start, start + READ_BATCH), signal))
      records.set(commit.id, recordOf(commit, paths));

  const commits = ids.map((id) => records.get(id)!);
  for (const id of ids) records.delete(id);
  const log = { end, paths: [...paths.keys()], commits, spare: [...records.values()].slice(0, MAX_SPARE_COMMITS) };
  file.write(Buffer.from(JSON.stringify(log)));
  return log;
}

function recordOf({ id, time, files }: CommitChanges, paths: Map<string, number>): CommitRecord {
  const indexOf = (path: string): number => {
    // A slice of git's output would keep all of that output in memory.
    return paths.get(path) ?? paths.set(Buffer.from(path).toString(), paths.size).size - 1;
  };
  const numbers: number[] = [];
  for (const { path, added, oldPath } of files)
    numbers.push(indexOf(path), oldPath === undefined ? (added ? ADDED : MODIFIED) : indexOf(oldPath));
  return [id, time, numbers];
}
