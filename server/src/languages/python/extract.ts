// The facts of a Python file.
import type { Facts } from "../../facts/facts";
import { type Parse, parserFor } from "../../syntax/parser";
import { hooksFor } from "../../syntax/plugin";
import type { SyntaxNode, SyntaxTree } from "../../syntax/tree";
import type { Source } from "../language";
import { settleAssignments } from "./assignments";
import { fixturesIn } from "./fixtures";
import { defineStarExports } from "./imports";
import { statements } from "./statements";
import { noteTestCases } from "./test-cases";
import { TOKEN_RULES } from "./tokens";
import { Namespace, Walk } from "./walk";

const TYPE_PARAMETER_LIST = /\b(?:def|class|type)\s+\w+\[(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\]/g;
const DEFAULT_TYPE = /=(?:[^,[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*/g;

/** The grammar rejects the default in `class Box[T = int]`. */
function parseLeniently(parse: Parse, text: string): SyntaxTree {
  const tree = parse(text);
  if (tree.errors.length === 0) return tree;
  const masked = text.replace(TYPE_PARAMETER_LIST, (list) =>
    list.replace(DEFAULT_TYPE, (part) => part.replace(/\S/g, " ")),
  );
  const second = masked === text ? tree : parse(masked, text);
  return second.errors.length < tree.errors.length ? second : tree;
}

/** A backslash at the end of a line is a node that may turn up anywhere. */
function dropContinuations(node: SyntaxNode): void {
  if (node.find("line_continuation")) node.children = node.children.filter(({ type }) => type !== "line_continuation");
  for (const child of node.children) dropContinuations(child);
}

export function extract({ text, isCompared, plugins }: Source): Facts {
  const parse = parserFor("python");
  const tree = parseLeniently(parse, text);
  if (/\\\r?\n/.test(text)) dropContinuations(tree.root);
  const w = new Walk(text, parse);
  w.hooks = hooksFor(w, plugins.python);
  w.namespace = w.module = new Namespace(w.file, fixturesIn(tree.root));
  statements(w, tree.root);
  settleAssignments(w, w.module);
  defineStarExports(w, tree.root);
  noteTestCases(w, tree.root);
  return w.finish(tree, isCompared && TOKEN_RULES);
}
