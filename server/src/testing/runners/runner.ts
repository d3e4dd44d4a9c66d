// What each test runner tells about itself, and the pieces that they share.
import { directoriesAbove } from "../../base/paths";
import type { ProjectGraph } from "../../projects/projects";
import type { FileView } from "../../repository/types";
import { filesOf, type TestItem } from "../../facts/test-item";

/** One runner, as set up in one directory. Its methods take repository paths and read no file. */
export interface Runner {
  /** Where its commands run; it is asked only about files under it. */
  directory: string;
  /** The files that it could run at all, such as those of its language. */
  accepts: { test(path: string): boolean };
  /** Whether it collects the file: undefined where its patterns cannot be read, or were never stated. */
  collects?(path: string): boolean | undefined;
  setupFiles?: readonly string[];
  /** The commands that run at least these items. Absent for a runner that is recognised, but never started. */
  select?: (items: readonly TestItem[]) => RunnerCommand[];
}

export interface RunnerCommand {
  argv: string[];
  /** Only the runner knows what its command's end says of the tests. */
  readResults(finished: FinishedCommand): Results;
}

/** A command that started, and was not cancelled. */
export interface FinishedCommand {
  exitCode: number;
}

export interface Results {
  outcome: "passed" | "failed";
}

export type RunnerReader = (view: FileView, projects: ProjectGraph) => Runner[];

/** `select` for a runner that takes each item's whole file, and whose exit code is its result. */
export function byFile(argvsFor: (files: readonly string[]) => string[][]): Runner["select"] {
  const readResults = ({ exitCode }: FinishedCommand): Results => ({ outcome: exitCode === 0 ? "passed" : "failed" });
  return (items) => argvsFor(filesOf(items)).map((argv) => ({ argv, readResults }));
}

/** Windows runs npx through cmd.exe, which takes 8,191 characters and needs some of them for quoting. */
const LONGEST_ARGUMENTS = 5000;

/** Splits a list so that the arguments made of each part fit on a command line. */
export function inBatches<T>(
  items: readonly T[],
  lengthOf: (item: T) => number = (item) => String(item).length,
): T[][] {
  const batches: T[][] = [];
  let length = Infinity;
  for (const item of items) {
    const cost = lengthOf(item) + 3;
    if (length + cost > LONGEST_ARGUMENTS) {
      batches.push([]);
      length = 0;
    }
    batches.at(-1)!.push(item);
    length += cost;
  }
  return batches;
}

/** In the order in which each key first occurs, so that likely tests stay first. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function relativeTo(directory: string, path: string): string {
  return directory === "" ? path : path.slice(directory.length + 1);
}

/** A relative path that no runner can take for a flag or for a file of arguments. */
export function asArgument(path: string): string {
  return /^[-@+!#]/.test(path) ? `./${path}` : path;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function nearestAbove(path: string, isWanted: (directory: string) => boolean): string | undefined {
  for (const directory of directoriesAbove(path)) if (isWanted(directory)) return directory;
  return undefined;
}
