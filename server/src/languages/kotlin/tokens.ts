// What a formatter may alter in Kotlin, and the text that masks.ts hides from the tree.
import type { TokenRules } from "../../syntax/token-hash";
import type { SyntaxNode } from "../../syntax/tree";
import { endOfParentheses, LAMBDA_TYPE_ARGUMENTS } from "./masks";

/** With its arguments, even where they were masked. */
export const annotationText = ({ source, start, end }: SyntaxNode): string =>
  source.slice(start, endOfParentheses(source, end));

/** The `T` of `name<T> { … }`, which was masked. */
export function maskedTypeArgument({ source, start, end }: SyntaxNode): string | undefined {
  if (source[end] !== "<" || !/[a-z]/.test(source[start]!)) return undefined;
  LAMBDA_TYPE_ARGUMENTS.lastIndex = end;
  return LAMBDA_TYPE_ARGUMENTS.exec(source)?.[0].slice(1, -1);
}

export const TOKEN_RULES: TokenRules = {
  redundant: new Set([",", ";", "(", ")"]),
  transparent: new Set(["parenthesized_expression", "parenthesized_type"]),
  canonical: {
    annotation: (node) => annotationText(node).replaceAll(/("(?:\\.|[^"\\])*")|\s+|,(?=\s*[)\]])/g, "$1"),
    identifier: (node) => {
      const hidden = maskedTypeArgument(node);
      return hidden && `${node.text}<${hidden}>`;
    },
    multiline_string_literal: (node) => node.text.replaceAll("\r", ""),
  },
};
