// The text of a string that is put together, for the channels that need it. Nothing here reports a reference.
import { Flag, Kind, Op } from "../../facts/facts";
import { call, type Expression, member, NOTHING, union, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { argument, isNamedLikePath, isText, mayBePath, textOf } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";
import { argumentsOf, keyName, literalText, STRING, uncast, type Walk } from "./walk";

type Piece = string | Expression;

const LONGEST_EXPRESSION = 400;
/** Such a constant may be a prefix, or the name of an event or a queue. */
const MAY_BE_KEY = /^[\w./:*-]{0,80}$/;
const NAMED_LIKE_KEYS = /event|queue|topic|api/i;

/** What `a.b` or `this.b` means, without using it. */
export function namedBy(w: Walk, written: SyntaxNode | undefined): Expression {
  const node = written && uncast(written);
  if (node?.type === "this") return w.self;
  if (node?.type === "identifier" || node?.type === "shorthand_property_identifier") return w.name(node.text);
  const property = node?.type === "member_expression" ? node.get("property") : undefined;
  return property ? member(namedBy(w, node!.get("object")), property.text) : UNKNOWN;
}

/** A parameter of the helper itself, which its callers decide. */
function parameterNamed(w: Walk, name: string): Expression | undefined {
  const { parameters, scope } = w.helper ?? {};
  const position = parameters?.findIndex((each) => each.name === name) ?? -1;
  return position >= 0 && w.scope.find(name) === scope!.own(name) ? argument(name, position) : undefined;
}

function piecesOfCall(w: Walk, node: SyntaxNode): Piece[] {
  const [callee, given] = [node.get("function") ?? node.get("constructor"), argumentsOf(node)];
  // `new URL("/orders", base)`
  if (given[0] && /^(URL|String|encodeURI)$/.test(callee?.text ?? "")) return piecesOf(w, given[0]);
  return [
    call(
      namedBy(w, callee),
      given.map((each) => textIn(w, each)),
    ),
  ];
}

function piecesOf(w: Walk, written: SyntaxNode | undefined): Piece[] {
  const node = written && uncast(written);
  switch (node?.type) {
    case "string":
      return [node.text.slice(1, -1)];
    case "number":
      return [node.text];
    case "template_string": {
      const pieces: Piece[] = [];
      let from = node.start + 1;
      for (const part of node.children.filter(({ type }) => type === "template_substitution")) {
        pieces.push(node.source.slice(from, part.start), ...piecesOf(w, part.firstNamed));
        from = part.end;
      }
      return [...pieces, node.source.slice(from, node.end - 1)];
    }
    case "binary_expression":
      return node.get("operator")?.type === "+"
        ? [...piecesOf(w, node.get("left")), ...piecesOf(w, node.get("right"))]
        : [UNKNOWN];
    case "ternary_expression":
      return [union(node.namedChildren.slice(1).map((each) => textIn(w, each)))];
    case "call_expression":
    case "new_expression":
      return piecesOfCall(w, node);
    default:
      return [(node && parameterNamed(w, node.text)) ?? namedBy(w, node)];
  }
}

/** Any expression, as a text. */
export function textIn(w: Walk, node: SyntaxNode | undefined): Expression {
  return textOf(node && node.end - node.start < LONGEST_EXPRESSION ? piecesOf(w, node) : [UNKNOWN], STRING);
}

/** Whether an expression may well be a path: a string with a slash at its start, or a name such as `this.url`. */
export function looksLikePath(node: SyntaxNode | undefined): boolean {
  if (!node || node.end - node.start >= LONGEST_EXPRESSION) return false;
  switch (node.type) {
    case "string":
      return node.source[node.start + 1] === "/" || node.source.startsWith("http", node.start + 1)
        ? mayBePath(node.text)
        : false;
    case "template_string":
      return mayBePath(node.text.replaceAll(/\$\{[^}]*\}/g, "")) || /^`\$\{[^}]*(url|path|prefix)/i.test(node.text);
    case "binary_expression":
      return node.get("operator")?.type === "+" && node.namedChildren.some(looksLikePath);
    case "call_expression":
      return looksLikePath(node.get("function"));
    case "identifier":
    case "member_expression":
      return isNamedLikePath(node.text);
    default:
      return false;
  }
}

/** `const url: string = "/orders"` is more than a string. */
export function withText(declared: Expression | undefined, value: Expression): Expression {
  const hasText = isText(value) || (value.op === Op.Union && value.list.every(isText));
  return declared === undefined || (declared === STRING && hasText) ? value : declared;
}

/** The value of a constant that is a short word, with its text. */
export function keyText(node: SyntaxNode | undefined): Expression | undefined {
  const text = literalText(node);
  return text !== undefined && MAY_BE_KEY.test(text) ? textOf([text], STRING) : undefined;
}

/**
 * Gives a table of paths or keys a member for each text. They have no tokens of their own, so an edit changes the table.
 *
 *     const ROUTES = { orders: { list: "/orders" } };
 */
export function defineTexts(w: Walk, holder: Draft, entries: readonly SyntaxNode[], tableName = holder.name): void {
  if (!isNamedLikePath(tableName) && !NAMED_LIKE_KEYS.test(tableName)) return;
  for (const entry of entries) {
    const [key, written] = [entry.get("key") ?? entry.get("name"), entry.get("value")];
    if (!key || !written || key.type === "computed_property_name") continue;
    const value = keyText(written);
    if (!value && written.type !== "object") continue;
    const flags = holder.kind === Kind.Type ? Flag.Static : Flag.None;
    const draft = w.define({
      name: keyName(key),
      kind: Kind.Value,
      at: key,
      parent: holder,
      value: value ?? NOTHING,
      flags,
    });
    if (!value) defineTexts(w, draft, written.namedChildren, tableName);
  }
}
