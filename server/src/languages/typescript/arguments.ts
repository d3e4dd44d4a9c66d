// Visits the arguments of a call, each with the type that the callee expects there.
import { Op } from "../../facts/facts";
import { call, expected, type Expression, spread, union, UNKNOWN } from "../../syntax/expressions";
import { textOf } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";
import { expression } from "./expressions";
import { bare, isFunction, literalText, STRING, type Walk } from "./walk";

const EVENT_NAME = /^[\w:.-]{1,40}$/;
const PASSES_CONTEXT = /^(object|array|ternary_expression)$/;

const takesContext = (node: SyntaxNode): boolean => isFunction(bare(node)) || PASSES_CONTEXT.test(node.type);

/** `invoke` makes the call of `callee` from its arguments. */
export function visitArguments(
  w: Walk,
  callee: Expression,
  nodes: readonly SyntaxNode[],
  invoke: (given: readonly Expression[]) => Expression,
): Expression[] {
  // The first of `on("close", (event) => …)` may choose an overload, or a key of a table of types.
  const name = nodes.some(isFunction) ? literalText(nodes[0]) : undefined;
  const given: Expression[] = [];
  const sites: Expression[][] = [];
  for (const [position, node] of nodes.entries()) {
    let wanted = UNKNOWN;
    if (takesContext(node)) {
      const known = nodes.map((each, at) => given[at] ?? (each.type === "spread_element" ? spread(UNKNOWN) : UNKNOWN));
      if (name !== undefined && EVENT_NAME.test(name)) known[0] = textOf([name], STRING);
      sites.push(known);
      wanted = expected(invoke(known), position);
      if (position > 0 && callee.op === Op.Member && callee.name === "call")
        wanted = union([wanted, expected(call(callee.operand!, known.slice(1)), position - 1)]);
    }
    const value = expression(w, node, wanted);
    given.push(node.type === "spread_element" ? spread(UNKNOWN) : value);
    // A later argument may bind a type parameter of an earlier closure: `map((item) => …, items)`.
    if (!takesContext(node)) for (const known of sites) known[position] = given[position]!;
  }
  return given;
}
