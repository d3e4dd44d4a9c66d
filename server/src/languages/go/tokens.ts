// What gofmt may alter.
import type { TokenRules } from "../../syntax/token-hash";
import type { SyntaxNode } from "../../syntax/tree";

const tokensOf = (node: SyntaxNode): string =>
  node.children.length === 0 ? node.text : node.children.map(tokensOf).join(" ");

/** A constant that counts with `iota`, or repeats the one above, changes with its place in the group. */
function canonicalConstant(node: SyntaxNode): string | undefined {
  if (node.get("value") && !/\biota\b/.test(node.text)) return undefined;
  const group = node.parent!.children;
  let [position, repeated] = [0, node];
  for (const spec of group) {
    if (spec.get("value")) repeated = spec;
    if (spec === node) break;
    if (spec.named) position++;
  }
  const formula = repeated.children.filter(({ field }) => field !== "name").map(tokensOf);
  return `${node.all("name").map(tokensOf).join()} ${formula.join(" ")} ${position}`;
}

export const TOKEN_RULES: TokenRules = {
  redundant: new Set([",", ";", "\n", "\0", "(", ")"]),
  transparent: new Set(["parenthesized_expression", "parenthesized_type", "empty_statement", "statement_list"]),
  canonical: {
    const_spec: canonicalConstant,
    int_literal: (node) => node.text.toLowerCase(),
    float_literal: (node) => node.text.toLowerCase(),
    // The compiler drops carriage returns from raw strings.
    raw_string_literal: (node) => node.text.replaceAll("\r", ""),
  },
};
