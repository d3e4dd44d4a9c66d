// The text of a string that is put together, for the channels that need it. Nothing here reports a reference.
import { dotted, type Expression, foreign, UNKNOWN } from "../../syntax/expressions";
import { mayBePath, textOf } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";
import type { Walk } from "./walk";

function piecesOf(w: Walk, node: SyntaxNode | undefined): (string | Expression)[] {
  if (!node) return [UNKNOWN];
  if (node.type.endsWith("string_literal")) return [node.text.slice(1, -1)];
  if (node.get("operator")?.type === "+") return node.namedChildren.flatMap((side) => piecesOf(w, side));
  if (node.get("function")?.text !== "fmt.Sprintf")
    return [/^[\w.]+$/.test(node.text) ? dotted(node.text, (name) => w.name(name)) : UNKNOWN];
  const [template, ...values] = node.get("arguments")?.namedChildren ?? [];
  if (!template?.type.endsWith("string_literal")) return piecesOf(w, template);
  return template.text
    .slice(1, -1)
    .split(/%\w/)
    .flatMap((part, at) => (at > 0 ? [...piecesOf(w, values[at - 1]), part] : [part]));
}

export const textIn = (w: Walk, node: SyntaxNode | undefined): Expression =>
  textOf(piecesOf(w, node), foreign("string"));

/** A string with a slash, or one that is put together from such a string. */
export function looksLikePath(node: SyntaxNode | undefined): boolean {
  if (!node || node.end - node.start > 300) return false;
  if (node.type.endsWith("string_literal")) return mayBePath(node.text.slice(1, -1));
  if (node.get("operator")?.type === "+") return node.namedChildren.some(looksLikePath);
  return node.get("function")?.text === "fmt.Sprintf" && looksLikePath(node.get("arguments")?.firstNamed);
}
