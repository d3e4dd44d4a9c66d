// What a formatter may alter in TypeScript and JavaScript.
import type { TokenRules } from "../../syntax/token-hash";
import type { SyntaxNode } from "../../syntax/tree";

/** A quoted key means the same as a bare one. */
function canonicalString(node: SyntaxNode): string {
  const written = node.source.slice(node.start + 1, node.end - 1);
  const text = written.includes("\\") ? written.replaceAll(/\\(["'])/g, "$1") : written;
  return node.field === "key" || node.field === "name" ? text : `"${text}`;
}

function canonicalNumber(text: string): string {
  return text.length === 1
    ? text
    : text
        .toLowerCase()
        .replace(/^\./, "0.")
        .replace(/(\.\d*?)0+$/, "$1")
        .replace(/\.$/, "");
}

const withoutSpace = (text: string): string => text.replaceAll(/\s+/g, " ").trim();

export const TOKEN_RULES: TokenRules = {
  redundant: new Set([",", ";", "(", ")"]),
  transparent: new Set([
    "parenthesized_expression",
    "parenthesized_type",
    "formal_parameters",
    // A formatter may add a leading bar, which nests the union differently.
    "union_type",
    "empty_statement",
  ]),
  canonical: {
    string: canonicalString,
    number: ({ text }) => canonicalNumber(text),
    jsx_text: (node) => withoutSpace(node.text),
    // Formatters write `{" "}` where a line breaks at a space, and a comment needs braces of its own.
    jsx_expression: (node) => (/^["'] ["']$/.test(node.firstNamed?.text ?? `" "`) ? "" : undefined),
    // `x => x` has a bare identifier where `(x) => x` has a parameter around it.
    required_parameter: (node) =>
      node.children.length === 1 && node.children[0]!.type === "identifier" ? node.text : undefined,
    arguments: (node) => (node.parent?.type === "new_expression" && !node.firstNamed ? "" : undefined),
  },
};
