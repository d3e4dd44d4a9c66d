// Counts the lines added and deleted by a shortest edit. Git's heuristics now and then count a few more.
// Past a budget, lines that merely moved stop counting, so that a rewritten giant never stalls a keystroke.
import { diffArrays } from "diff";

export interface LineCounts {
  linesAdded: number;
  linesDeleted: number;
}

const MAX_EDIT_LINES = 2000;
const MAX_COMPARISONS = 4_000_000;
const STRIDE = 1024;

export function countChangedLines(before: string, after: string): LineCounts {
  const [old, current] = trimSharedLines(before, after).map(splitLines) as [string[], string[]];
  const kept = old.length > 0 && current.length > 0 ? countKeptLines(old, current) : 0;
  return { linesAdded: current.length - kept, linesDeleted: old.length - kept };
}

/** Each line keeps its line feed, so a last line without one differs from itself with one. */
function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function trimSharedLines(before: string, after: string): [string, string] {
  const shortest = Math.min(before.length, after.length);
  const shared = sharedLength(shortest, (from, to) => before.slice(from, to) === after.slice(from, to));
  const start = shared === 0 ? 0 : before.lastIndexOf("\n", shared - 1) + 1;
  const tail = (text: string, from: number, to: number): string => text.slice(text.length - to, text.length - from);
  const sharedEnd = sharedLength(shortest - start, (from, to) => tail(before, from, to) === tail(after, from, to));
  const lineFeed = before.indexOf("\n", before.length - sharedEnd);
  const end = lineFeed < 0 ? 0 : before.length - lineFeed - 1;
  return [before.slice(start, before.length - end), after.slice(start, after.length - end)];
}

function sharedLength(limit: number, agrees: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const stride of [STRIDE, 1])
    while (length + stride <= limit && agrees(length, length + stride)) length += stride;
  return length;
}

function countKeptLines(old: string[], current: string[]): number {
  const numbers = new Map(old.map((line, index) => [line, index]));
  // A line that only one side has is never kept, and dropping it makes a rewrite cheap.
  const right = current.flatMap((line) => numbers.get(line) ?? []);
  const inRight = new Set(right);
  const left = old.map((line) => numbers.get(line)!).filter((number) => inRight.has(number));
  // The edit's length alone does not bound the time: where lines repeat, each step may compare the whole file.
  let comparisons = 0;
  const comparator = (a: number, b: number): boolean => ++comparisons <= MAX_COMPARISONS && a === b;
  const parts = diffArrays(left, right, { comparator, maxEditLength: MAX_EDIT_LINES });
  if (parts && comparisons <= MAX_COMPARISONS)
    return parts.reduce((kept, { added, removed, count }) => (added || removed ? kept : kept + count), 0);

  const unmatched = new Int32Array(old.length);
  for (const number of left) unmatched[number]!++;
  return right.filter((number) => unmatched[number]!-- > 0).length;
}
