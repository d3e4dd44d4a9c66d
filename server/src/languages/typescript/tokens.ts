// What a formatter may alter in TypeScript and JavaScript.
import type { TokenRules } from "../../syntax/token-hash";
import type { SyntaxNode } from "../../syntax/tree";

/** A quoted key means the same as a bare one. */
function canonicalString(node: SyntaxNode): string {
  const text = node.text.slice(1, -1).replaceAll(/\\(["'])/g, "$1");
  return node.field === "key" || node.field === "name" ? text : `"${text}`;
}

const withoutSpace = (text: string): string => text.replaceAll(/\s+/g, " ").trim();

/** Nested unions are flattened by `transparent`, and a leading bar is dropped with the other punctuation. */
export const TOKEN_RULES: TokenRules = {
  redundant: new Set([",", ";", "(", ")"]),
  transparent: new Set([
    "parenthesized_expression",
    "parenthesized_type",
    "formal_parameters",
    "union_type",
    "empty_statement",
  ]),
  canonical: {
    string: canonicalString,
    number: (node) =>
      node.text
        .toLowerCase()
        .replace(/^\./, "0.")
        .replace(/(\.\d*?)0+$/, "$1")
        .replace(/\.$/, ""),
    jsx_text: (node) => withoutSpace(node.text),
    // Formatters write `{" "}` where a line breaks at a space, and a comment needs braces of its own.
    jsx_expression: (node) => (/^["'] ["']$/.test(node.firstNamed?.text ?? `" "`) ? "" : undefined),
    // `x => x` has a bare identifier where `(x) => x` has a parameter around it.
    required_parameter: (node) =>
      node.children.length === 1 && node.children[0]!.type === "identifier" ? node.text : undefined,
    arguments: (node) => (node.parent?.type === "new_expression" && !node.firstNamed ? "" : undefined),
  },
};
