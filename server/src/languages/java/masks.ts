// Valid Java that the grammar rejects.
import type { FactsBuilder } from "../../syntax/facts-builder";
import { parserFor } from "../../syntax/parser";
import type { SyntaxNode, SyntaxTree } from "../../syntax/tree";
import { blank } from "../blank";
import { type Mask, parseWithMasks } from "../masks";

/** `super(…)` or `this(…)` after other statements. Under another name it is a call of a method. */
const LATE_CONSTRUCTOR_CALL = /\b(?:super|this)(?=\s*\()(?<![{.]\s*\w+)/g;

const MASKS: Mask[] = [
  // Any other module may be the repository's, and what it exports is not known, so that import stays unparsed.
  [/\bimport\s+module\s+(?:java|javafx|jdk)\.[\w.]+\s*;/g, blank],
  [LATE_CONSTRUCTOR_CALL, (keyword) => keyword.toUpperCase()],
  // case Circle _, Square _ ->
  [/(?<=\bcase\s+[\w.]+ _)(?:\s*,\s*[\w.]+ _\b)+/g, blank],
  // case Shape.Circle(var radius) ->
  [/(?<=\b(?:case|instanceof)\s+)\w+(?:\.\w+)+(?=\()/g, (name) => name.replaceAll(".", "_")],
];

/** Gives each masked `super(…)` and `this(…)` the form that it has at the start of a constructor. */
function restoreConstructorCalls(node: SyntaxNode): void {
  node.children = node.children.map((child) => {
    const call = node.type === "constructor_body" && child.type === "expression_statement" && child.firstNamed;
    const keyword = call && call.type === "method_invocation" && call.get("name");
    if (!keyword || !/^(super|this)$/.test(keyword.text)) {
      restoreConstructorCalls(child);
      return child;
    }
    Object.assign(keyword, { type: keyword.text, field: "constructor" });
    return Object.assign(call, { type: "explicit_constructor_invocation", parent: node });
  });
}

export function parse(w: FactsBuilder): SyntaxTree {
  const tree = parseWithMasks(w, parserFor("java"), MASKS);
  if (w.source.search(LATE_CONSTRUCTOR_CALL) >= 0) restoreConstructorCalls(tree.root);
  return tree;
}
