// Reads valid syntax that a grammar rejects, by parsing text of the same length that it accepts in its place.
import type { FactsBuilder } from "../syntax/facts-builder";
import type { Parse } from "../syntax/parser";
import type { SyntaxTree } from "../syntax/tree";

/** A global pattern with no groups, and what to parse in place of a match. */
export type Mask = readonly [pattern: RegExp, replace: (match: string) => string];

const damage = ({ errors }: SyntaxTree): number => errors.reduce((sum, { start, end }) => sum + 20 + end - start, 0);

/**
 * Keeps each mask that leaves less unparsed. Nodes take their text from the source, so only a mask that makes blanks
 * hides anything, and that is counted as top-level code: an edit to it is still a change.
 */
export function parseWithMasks(w: FactsBuilder, parse: Parse, masks: readonly Mask[]): SyntaxTree {
  let text = w.source;
  let tree = parse(text);
  for (const [pattern, replace] of masks) {
    if (tree.errors.length === 0) break;
    const masked = text.replaceAll(pattern, replace);
    const other = masked === text ? tree : parse(masked, w.source);
    if (damage(other) >= damage(tree)) continue;
    for (const { 0: match, index } of text.matchAll(pattern))
      if (!replace(match).trim()) w.directive({ start: index, end: index }, match.replaceAll(/\s+/g, " "));
    [tree, text] = [other, masked];
  }
  return tree;
}
