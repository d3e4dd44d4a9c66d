// Finds a line that the change adds or edits, for tools that show a remark only on such a line.
import { diffArrays } from "diff";
import type { Graph } from "../graph/graph";
import type { Content, FileChange } from "../repository/types";

const MAX_EDIT_LINES = 2000;

const linesOf = (content: Content | undefined): string[] =>
  content && "text" in content ? content.text.split("\n") : [];

/** Two diffs can disagree on which of two equal lines is the new one, so empty lines and lone brackets are left out. */
function addedLines({ before, after }: FileChange): number[] {
  const [old, current] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(old, current, { maxEditLength: MAX_EDIT_LINES });
  const known = new Set(old);
  const isAdded =
    parts?.flatMap(({ value, added, removed }) => (removed ? [] : value.map(() => added))) ??
    current.map((text) => !known.has(text));
  return current.flatMap((text, index) => (isAdded[index] && /[^\s()[\]{},;]/.test(text) ? [index + 1] : []));
}

export type ChangedLineFinder = (file: string, line: number) => { file: string; line: number } | undefined;

/** The first in the definition named on `line`, else the nearest in its file, else the first of the whole change. */
export function changedLineFinder(graph: Graph, changes: readonly FileChange[]): ChangedLineFinder {
  const known = new Map<FileChange, number[]>();
  const addedIn = (change: FileChange): number[] =>
    known.get(change) ?? known.set(change, addedLines(change)).get(change)!;
  return (file, line) => {
    const own = changes.find(({ path, oldPath }) => path === file || oldPath === file);
    const change = [...(own ? [own] : []), ...changes].find((each) => addedIn(each).length > 0);
    if (!change) return undefined;
    const added = addedIn(change);
    if (change !== own) return { file: change.path, line: added[0]! };
    const named = graph.files
      .get(change.path)
      ?.entities.find(({ parent, definition }) => parent && definition.line === line);
    const inside = named && added.find((at) => named.definition.startLine <= at && at <= named.definition.endLine);
    const nearest = added.reduce((best, at) => (Math.abs(at - line) < Math.abs(best - line) ? at : best));
    return { file: change.path, line: inside ?? nearest };
  };
}
