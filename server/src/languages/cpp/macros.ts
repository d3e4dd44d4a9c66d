// A macro is a definition. Its text need not be an expression, so the names in it are read token by token.
import { Flag, Kind, ParameterFlag, Use } from "../../facts/facts";
import { ANY_ARGUMENTS, member, parameter, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import type { Walk } from "./walk";

const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\*[^]*?\*\/|\/\/.*|\d[\w.]*|\w+(?:::\w+)*|->|##|\+\+|--|[^\s\\]/g;

const tokensOf = (node: SyntaxNode): RegExpExecArray[] =>
  [...node.text.matchAll(TOKEN)].filter(([text]) => !/^\/[/*]/.test(text));

/** The same whatever its layout and comments. */
export const canonicalText = (node: SyntaxNode): string =>
  tokensOf(node)
    .map(([text]) => text)
    .join(" ");

function referToNames(w: Walk, body: SyntaxNode, parameters: readonly string[]): void {
  const tokens = tokensOf(body);
  for (const [position, { 0: text, index }] of tokens.entries()) {
    const [before, after] = [tokens[position - 1]?.[0], tokens[position + 1]?.[0]];
    if (!/^[A-Za-z_]/.test(text) || parameters.includes(text) || before === "##" || after === "##") continue;
    const path = text.split("::");
    const end = body.start + index + text.length;
    const isMember = before === "." || before === "->";
    if (isMember && after !== "(") continue;
    const target = isMember ? member(UNKNOWN, text) : w.lookUp(path);
    w.refer(after === "(" ? Use.Call : Use.Value, target, { start: end - path.at(-1)!.length, end }, ANY_ARGUMENTS);
  }
}

export function macro(w: Walk, node: SyntaxNode): void {
  const [at, list, body] = [node.get("name"), node.get("parameters"), node.get("value")];
  if (!at) return;
  if (!body && !list && node.parent?.get("name")?.text === at.text) return w.ignore(node); // An include guard.
  const names = list?.namedChildren.map(({ text }) => text) ?? [];
  const kind = list ? Kind.Function : Kind.Value;
  // One argument of a macro may look like several, or like none.
  const flags = list ? Flag.LooseSignature : Flag.None;
  const draft = w.declare({ name: at.text, kind, at, node, body, flags, parent: w.file, hoisted: true }, true);
  draft.parameters = names.map((name) => parameter(name, UNKNOWN, ParameterFlag.None));
  if (list?.find("...")) draft.parameters = [...draft.parameters, parameter("", UNKNOWN, ParameterFlag.Rest)];
  if (body) w.using({ runsOnLoad: false }, () => w.within(draft, () => referToNames(w, body, names)));
}
