// What a formatter may alter in Python. Indentation counts through the shape of the tree.
import type { TokenRules } from "../../syntax/token-hash";
import type { SyntaxNode } from "../../syntax/tree";

const prefixOf = (string: SyntaxNode): string => string.children[0]!.text.toLowerCase().replace(/[u"']/g, "");

function contentOf(node: SyntaxNode): string {
  const text = node.text.replaceAll("\r\n", "\n");
  return prefixOf(node.parent!).includes("r")
    ? text
    : text.replace(/\\(["'])|\\\\/g, (all, quote?: string) => quote ?? all);
}

/** Pieces may be joined or split, so long as they have one prefix and substitute nothing. */
function joined(strings: readonly SyntaxNode[]): string | undefined {
  if (strings.some((each) => each.type !== "string" || each.find("interpolation"))) return undefined;
  const prefix = prefixOf(strings[0]!);
  if (strings.some((each) => prefixOf(each) !== prefix)) return undefined;
  const contents = strings.flatMap(({ children }) => children.filter(({ type }) => type === "string_content"));
  return `${prefix}"${contents.map(contentOf).join("")}"`;
}

export const TOKEN_RULES: TokenRules = {
  redundant: new Set([",", ";", "(", ")"]),
  transparent: new Set(["parenthesized_expression"]),
  synonyms: { expression_list: "tuple", pattern_list: "tuple", tuple_pattern: "tuple" },
  canonical: {
    string: (node) => joined([node]),
    concatenated_string: (node) => joined(node.children),
    string_start: (node) => prefixOf(node.parent!),
    string_content: contentOf,
    string_end: () => "",
    integer: (node) => node.text.toLowerCase().replaceAll("_", ""),
    float: (node) =>
      node.text
        .toLowerCase()
        .replace(/^\./, "0.")
        .replace(/\.(?!\d)/, ".0")
        .replace("e+", "e"),
    pass_statement: () => "",
    argument_list: (node) => (node.field === "superclasses" && !node.firstNamed ? "" : undefined),
  },
};
