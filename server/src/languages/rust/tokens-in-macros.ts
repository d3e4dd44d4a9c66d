// Finds calls in tokens that are not Rust, such as the body of `json!` or `select!`: paths, and chains of methods on them.
import { type Expression, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { callOfMethod, callOfPath } from "./calls";
import { pathValue } from "./expressions";
import { invokeMacro } from "./macros";
import { segmentOf } from "./paths";
import { fieldOf, outputOf, type Walk } from "./walk";

const NAMES = new Set([
  "identifier",
  "self",
  "super",
  "crate",
  "metavariable",
  "primitive_type",
  "default",
  "union",
  "gen",
]);
/** What follows one of these is being declared, not used. */
const DECLARES = new Set(["fn", "let", "mut", "for", "'", "#", "struct", "enum", "mod"]);

const isName = (token: SyntaxNode | undefined): boolean => NAMES.has(token?.type ?? "");
const isArgumentList = (token: SyntaxNode | undefined): boolean =>
  token?.type === "token_tree" && token.source[token.start] === "(";

/** The position after `::<…>`, if that starts at `position`. */
function afterTurbofish(tokens: readonly SyntaxNode[], position: number): number {
  if (tokens[position]?.type !== "::" || tokens[position + 1]?.type !== "<") return position;
  let depth = 0;
  do {
    const type = tokens[++position]?.type ?? "";
    if (/^[<>]+$/.test(type)) depth += type.startsWith("<") ? type.length : -type.length;
  } while (depth > 0 && position < tokens.length);
  return position + 1;
}

/** Returns the value of each stretch between commas, where it ends in something known. */
export function scanTokens(w: Walk, tree: SyntaxNode): Expression[] {
  const tokens = tree.children;
  const values: Expression[] = [];
  let value = UNKNOWN;
  for (let position = 1; position < tokens.length;) {
    const [previous, token] = [tokens[position - 1]!, tokens[position++]!];
    if (token.type === "." && isName(tokens[position])) {
      const name = tokens[position]!;
      position = afterTurbofish(tokens, position + 1);
      if (!isArgumentList(tokens[position])) value = fieldOf(value, name.text);
      else {
        const list = tokens[position++]!;
        value = callOfMethod(w, value, name, () => void scanTokens(w, list));
      }
    } else if (isName(token) && !DECLARES.has(previous.text)) {
      const segments = [segmentOf(token)];
      for (
        position = afterTurbofish(tokens, position);
        tokens[position]?.type === "::" && isName(tokens[position + 1]);
      ) {
        segments.push(segmentOf(tokens[position + 1]!));
        position = afterTurbofish(tokens, position + 2);
      }
      const next = tokens[position];
      if (next?.type === "!" && tokens[position + 1]?.type === "token_tree") {
        value = invokeMacro(w, segments, tokens[position + 1]!);
        position += 2;
      } else if (isArgumentList(next)) {
        value = callOfPath(w, segments, () => void scanTokens(w, next!));
        position++;
      } else value = next?.type === ":" || next?.type === "=" ? UNKNOWN : pathValue(w, segments, segments.length === 1);
    } else if (token.type === "?") value = outputOf(value);
    else {
      if (token.type === "," || position === tokens.length) values.push(value);
      if (token.type === "token_tree" || token.type === "token_repetition") scanTokens(w, token);
      value = UNKNOWN;
    }
  }
  return values;
}
