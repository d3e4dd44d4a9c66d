// Which files usually change together, with each file followed through its renames.
import { compareText } from "../base/paths";
import type { LogicalRadius, MissingFile } from "../protocol/report";
import type { Comparison } from "../repository/types";
import { MODIFIED, type CommitLog } from "./commit-log";
import { isGenerated } from "./generated-files";

export interface CoChangeOptions {
  /** Seconds since the epoch; older commits are no evidence. */
  since?: number;
  minConfidence?: number;
  minShared?: number;
  maxChangeset?: number;
  top?: number;
}

const DEFAULTS = { minConfidence: 0.5, minShared: 3, maxChangeset: 30, top: 20 };

interface Evidence {
  commits: number;
  /** Shared commits, by the path that the other file has at the end of history. */
  shared: Map<string, number>;
}

/** The commits of a log that count as evidence under one `since` and `maxChangeset`. */
interface Window {
  key: string;
  counts: Uint8Array;
  analysed: number;
  tooLarge: number;
  evidence: Map<string, Evidence>;
}

export class CoChangeIndex {
  private readonly paths: string[];
  private readonly times: Float64Array;
  /** Commit `n` touched `files[starts[n]]` up to `files[starts[n + 1]]`, as indexes into `paths`. */
  private readonly starts: Uint32Array;
  private readonly files: Uint32Array;
  private window: Window | undefined;

  constructor({ paths, commits }: CommitLog) {
    this.paths = paths;
    this.times = new Float64Array(commits.length);
    this.starts = new Uint32Array(commits.length + 1);
    commits.forEach((record, index) => {
      this.times[index] = record[1];
      this.starts[index + 1] = this.starts[index]! + record[2].length / 2;
    });
    this.files = followRenames(paths.length, commits, this.starts.at(-1)!);
  }

  logicalRadius({ changes, unfilteredChanges, snapshot }: Comparison, options: CoChangeOptions): LogicalRadius {
    const { minConfidence = DEFAULTS.minConfidence, minShared = DEFAULTS.minShared, top = DEFAULTS.top } = options;
    const window = this.windowFor(options.since ?? -Infinity, options.maxChangeset ?? DEFAULTS.maxChangeset);
    const inChange = new Set((unfilteredChanges ?? changes).flatMap(({ path, oldPath }) => [path, oldPath]));
    const missing = new Map<string, MissingFile>();
    const withoutHistory: string[] = [];
    const used = new Map<string, Evidence>();

    for (const { path, oldPath = path } of changes.filter((change) => !isGenerated(change.path))) {
      const evidence = window.evidence.get(oldPath) ?? this.evidenceFor(oldPath, window);
      used.set(oldPath, evidence);
      const { commits } = evidence;
      if (commits === 0) withoutHistory.push(path);
      for (const [file, shared] of evidence.shared) {
        if (shared < minShared || shared / commits < minConfidence) break;
        if (inChange.has(file) || isGenerated(file) || !(snapshot.stored.has(file) || snapshot.unsaved.has(file)))
          continue;
        const entry = missing.get(file) ?? { file, confidence: 0, triggers: [] };
        entry.confidence = Math.max(entry.confidence, shared / commits);
        entry.triggers.push({ file: path, shared, commits, confidence: shared / commits });
        missing.set(file, entry);
      }
    }
    window.evidence = used;

    const ranked = [...missing.values()];
    for (const { triggers } of ranked)
      triggers.sort((a, b) => b.confidence - a.confidence || b.shared - a.shared || compareText(a.file, b.file));
    ranked.sort(
      (a, b) =>
        b.confidence - a.confidence || b.triggers[0]!.shared - a.triggers[0]!.shared || compareText(a.file, b.file),
    );
    return {
      missing: ranked.slice(0, top),
      missing_total: ranked.length,
      no_history: withoutHistory,
      commits_analysed: window.analysed,
      large_commits_ignored: window.tooLarge,
    };
  }

  private filesOf(commit: number): Uint32Array {
    return this.files.subarray(this.starts[commit], this.starts[commit + 1]);
  }

  private windowFor(since: number, maxChangeset: number): Window {
    const key = `${since} ${maxChangeset}`;
    if (this.window?.key === key) return this.window;
    const window: Window = {
      key,
      counts: new Uint8Array(this.times.length),
      analysed: 0,
      tooLarge: 0,
      evidence: new Map(),
    };
    for (let commit = 0; commit < this.times.length; commit++) {
      if (this.times[commit]! < since) continue;
      const fits = this.starts[commit + 1]! - this.starts[commit]! <= maxChangeset;
      window.counts[commit] = Number(fits);
      window[fits ? "analysed" : "tooLarge"]++;
    }
    return (this.window = window);
  }

  /** Searching costs less than an index of every file would, since a change has few. */
  private commitsOf(path: string): number[] {
    const { files, starts } = this;
    const file = this.paths.indexOf(path);
    const commits: number[] = [];
    for (let commit = 0, at = files.indexOf(file); at >= 0; at = files.indexOf(file, starts[commit + 1])) {
      while (starts[commit + 1]! <= at) commit++;
      commits.push(commit);
    }
    return commits;
  }

  /** The most shared come first, so a reader stops at its threshold. */
  private evidenceFor(path: string, window: Window): Evidence {
    const commits = this.commitsOf(path).filter((commit) => window.counts[commit]);
    const shared = new Map<string, number>();
    for (const commit of commits)
      for (const file of new Set(this.filesOf(commit)))
        shared.set(this.paths[file]!, (shared.get(this.paths[file]!) ?? 0) + 1);
    shared.delete(path);
    return { commits: commits.length, shared: new Map([...shared].sort((a, b) => b[1] - a[1])) };
  }
}

/** Each file of each commit, under the last name that it was given. */
function followRenames(pathCount: number, commits: CommitLog["commits"], total: number): Uint32Array {
  const lastName = Uint32Array.from({ length: pathCount }, (_, index) => index);
  const mergedInto = lastName.slice();
  const createdLater = new Uint8Array(pathCount);
  const files = new Uint32Array(total);
  let next = 0;
  for (const record of commits) {
    const numbers = record[2];
    for (let at = 0; at < numbers.length; at += 2) {
      const path = numbers[at]!;
      const origin = numbers[at + 1]!;
      files[next++] = lastName[path]!;
      if (origin !== MODIFIED) createdLater[path] = 1;
      if (origin < 0) continue;
      // Later edits under the old name, with no file created there, were made on a branch that had not seen the rename.
      if (!createdLater[origin] && lastName[origin] === origin) mergedInto[origin] = mergedInto[lastName[path]!]!;
      lastName[origin] = lastName[path]!;
    }
  }
  for (let at = 0; at < total; at++) files[at] = mergedInto[files[at]!]!;
  return files;
}
