// The facts of a Python file.
import type { Facts } from "../../facts/facts";
import { parserFor } from "../../syntax/parser";
import { hooksFor } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import type { Source } from "../language";
import { type Mask, parseWithMasks } from "../masks";
import { settleAssignments } from "./assignments";
import { fixturesIn } from "./fixtures";
import { defineStarExports } from "./imports";
import { statements } from "./statements";
import { noteTestCases } from "./test-cases";
import { TOKEN_RULES } from "./tokens";
import { Namespace, Walk } from "./walk";

const TYPE_PARAMETER_LIST = /\b(?:def|class|type)\s+\w+\[(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\]/g;
const DEFAULT_TYPE = /=(?:[^,[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*/g;

const MASKS: Mask[] = [
  // class Box[T = int]
  [TYPE_PARAMETER_LIST, (list) => list.replace(DEFAULT_TYPE, (part) => part.replace(/\S/g, " "))],
  // lazy import json
  [/(?<=^[ \t]*)lazy +(?:import|from)\b/gm, (words) => words.replace(/lazy +/, "").padEnd(words.length)],
  // [*row for row in rows]
  [
    /(?<=[[({]\s*)\*\*?(?=(?:[\w.\s]|\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\]){1,200}?\sfor\s)/g,
    (stars) => "-".repeat(stars.length),
  ],
];

/** A backslash at the end of a line is a node that may turn up anywhere. */
function dropContinuations(node: SyntaxNode): void {
  if (node.find("line_continuation")) node.children = node.children.filter(({ type }) => type !== "line_continuation");
  for (const child of node.children) dropContinuations(child);
}

export function extract({ text, isCompared, plugins }: Source): Facts {
  const parse = parserFor("python");
  const w = new Walk(text, parse);
  const tree = parseWithMasks(w, parse, MASKS);
  if (/\\\r?\n/.test(text)) dropContinuations(tree.root);
  w.hooks = hooksFor(w, plugins.python);
  w.namespace = w.module = new Namespace(w.file, fixturesIn(tree.root));
  statements(w, tree.root);
  settleAssignments(w, w.module);
  defineStarExports(w, tree.root);
  noteTestCases(w, tree.root);
  return w.finish(tree, isCompared && TOKEN_RULES);
}
