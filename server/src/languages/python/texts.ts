// The text of a string that is put together, for the channels that need it. Nothing here reports a reference.
import { Flag, Kind } from "../../facts/facts";
import { call, type Expression, named, union, UNKNOWN } from "../../syntax/expressions";
import { firstAnswer } from "../../syntax/plugin";
import { argument, isNamedLikePath, mayBePath, textOf } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";
import {
  argumentsOf,
  bare,
  denoted,
  keywordArgument,
  literalText,
  positionalArguments,
  STRING,
  type Walk,
} from "./walk";

type Piece = string | Expression;

const LONGEST_EXPRESSION = 400;
const PLACEHOLDER = /(%[sd]|\{\w*\})/;

/** A helper's own parameter, while nothing else was assigned to it. A test's are given by the runner. */
function parameterNamed(w: Walk, name: string): Expression | undefined {
  const { owner, frame } = w;
  if (
    owner.kind !== Kind.Function ||
    owner.name.startsWith("test") ||
    owner.flags & Flag.Global ||
    w.functionDepth !== 1
  )
    return undefined;
  const position = owner.parameters.findIndex((each) => each.name === name);
  const local = w.scope.find(name);
  return position >= 0 && local === frame?.scope.own(name) && local?.values.length === 1
    ? argument(name, position)
    : undefined;
}

/** `"/orders/%s" % number` and `"/orders/{}".format(number)`. */
function filled(w: Walk, template: SyntaxNode, values: SyntaxNode[], invocation?: SyntaxNode): Piece[] {
  const written = literalText(template);
  if (written === undefined) return piecesOf(w, template);
  return written.split(PLACEHOLDER).flatMap((part, at) => {
    if (at % 2 === 0) return [part];
    const value =
      (invocation && keywordArgument(invocation, part.slice(1, -1))) ??
      values[Number(/\d+/.exec(part)?.[0] ?? at >> 1)];
    return value ? piecesOf(w, value) : [UNKNOWN];
  });
}

function piecesOfCall(w: Walk, node: SyntaxNode): Piece[] {
  const callee = bare(node.children[0]!);
  const name = w.qualified(callee);
  const answer = firstAnswer(w.hooks, (hooks) => hooks.text?.({ node, callee, name }));
  if (answer) return [answer];
  const given = positionalArguments(node);
  if (callee.get("attribute")?.text === "format") return filled(w, bare(callee.children[0]!), given, node);
  if (name === "str" || name.endsWith(".urljoin")) return given.flatMap((each) => piecesOf(w, each));
  const passed = argumentsOf(node).map((each) =>
    each.type === "keyword_argument" ? named(each.children[0]!.text, textIn(w, each.lastNamed!)) : textIn(w, each),
  );
  return [call(denoted(w, callee), passed)];
}

function piecesOf(w: Walk, written: SyntaxNode): Piece[] {
  const node = bare(written);
  const [left, middle, right] = node.namedChildren;
  switch (node.type) {
    case "string":
      return node.namedChildren.flatMap((part) =>
        part.type === "interpolation"
          ? piecesOf(w, part.firstNamed ?? part)
          : part.type === "string_content"
            ? [part.text]
            : [],
      );
    case "integer":
      return [node.text];
    case "concatenated_string":
      return node.namedChildren.flatMap((part) => piecesOf(w, part));
    case "binary_operator":
      if (!left || !middle) return [UNKNOWN];
      if (node.get("operator")?.type === "%")
        return filled(w, bare(left), middle.type === "tuple" ? middle.namedChildren : [middle]);
      return node.get("operator")?.type === "+" ? [...piecesOf(w, left), ...piecesOf(w, middle)] : [UNKNOWN];
    case "conditional_expression":
      return [left && right ? union([textIn(w, left), textIn(w, right)]) : UNKNOWN];
    case "call":
      return piecesOfCall(w, node);
    case "identifier":
      return [parameterNamed(w, node.text) ?? w.variable(node.text)];
    default:
      return [node.type === "attribute" ? denoted(w, node) : UNKNOWN];
  }
}

/** Any expression, as a text. */
export function textIn(w: Walk, node: SyntaxNode): Expression {
  return textOf(node.end - node.start < LONGEST_EXPRESSION ? piecesOf(w, node) : [UNKNOWN], STRING);
}

/** Whether an expression may well be a path: it has a string with a slash, or starts with a name such as `self.url`. */
export function looksLikePath(written: SyntaxNode): boolean {
  const node = bare(written);
  if (node.end - node.start >= LONGEST_EXPRESSION) return false;
  switch (node.type) {
    case "string":
      return node.children.some((part) =>
        part.type === "interpolation"
          ? isNamedLikePath(part.text)
          : part.type === "string_content" && mayBePath(part.text),
      );
    case "concatenated_string":
    case "binary_operator":
      return node.get("operator")?.type !== "/" && node.namedChildren.some(looksLikePath);
    case "call":
      return (
        looksLikePath(node.children[0]!) ||
        (node.children[0]!.lastNamed?.text === "format" && looksLikePath(node.children[0]!.children[0]!))
      );
    default:
      return (
        (node.type === "identifier" || node.type === "attribute") && isNamedLikePath((node.lastNamed ?? node).text)
      );
  }
}
