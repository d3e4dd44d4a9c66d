// Kotlin's expressions: each is visited for its references, and gives what it evaluates to.
import { Op, Use } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import {
  call,
  candidates,
  closure,
  content,
  type Expression,
  firstOf,
  foreign,
  ifHas,
  instance,
  member,
  NOTHING,
  spread,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import type { Range } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { referToClassNamed } from "../jvm/declarations";
import { looksLikePath, pathOr, textIn } from "../jvm/texts";
import { BOOLEAN, INT, type JvmWalk, STRING } from "../jvm/walk";
import { callableReference, invocation, lambda } from "./calls";
import { objectLiteral } from "./classes";
import { functionBody } from "./members";
import { accessorKey, methodOf, nameOf, propertyOf, self, variableNamed } from "./names";
import { narrowTo, statement } from "./statements";
import { typeIn, typeOf } from "./types";

// prettier-ignore
const OPERATORS = new Map([
  ["+", "plus"], ["-", "minus"], ["*", "times"], ["/", "div"], ["%", "rem"], ["..", "rangeTo"], ["..<", "rangeUntil"],
  ["<", "compareTo"], [">", "compareTo"], ["<=", "compareTo"], [">=", "compareTo"],
]);
const QUALIFIED = /^([a-z]\w*\.){2,}[A-Z]\w*$/;

/** `wanted` is the type that the context expects, from which a lambda's parameters get theirs. */
export function expression(w: JvmWalk, node: SyntaxNode | undefined, wanted = UNKNOWN): Expression {
  if (!node) return UNKNOWN;
  switch (node.type) {
    case "identifier":
      if (node.text === "true" || node.text === "false") return BOOLEAN;
      return /^(null|break|continue)$/.test(node.text) ? NOTHING : variable(w, node, Use.Value);
    case "navigation_expression":
      return node.find("::") ? reference(w, node) : variable(w, node, Use.Value);
    case "callable_reference":
      return reference(w, node);
    case "this_expression":
      return node.firstNamed && w.scope.find(node.text) ? w.name(node.text) : self(w);
    case "super_expression":
      return w.enclosing ? w.receiver(w.enclosing.type, Op.Super) : UNKNOWN;
    case "call_expression":
      return invocation(w, node);
    case "lambda_literal":
      return lambda(w, node, { wanted });
    case "anonymous_function":
      return w.closure(() => closure(...functionBody(w, node)));
    case "object_literal":
      return objectLiteral(w, node);
    case "parenthesized_expression":
    case "labeled_expression":
    case "annotated_expression":
      return expression(w, node.lastNamed, wanted);
    case "unary_expression":
      // The grammar reads `!a.b` as `(!a).b`, so the operand's type must come through.
      return content(expression(w, node.firstNamed));
    case "spread_expression":
      return spread(expression(w, node.firstNamed));
    case "as_expression":
      expression(w, node.get("left"));
      return typeOf(w, node.get("right"));
    case "is_expression":
      expression(w, node.get("left"));
      narrowTo(w, node.get("left"), typeOf(w, node.get("right")));
      return BOOLEAN;
    case "in_expression": {
      const element = expression(w, node.get("left"));
      operator(w, expression(w, node.get("right")), "contains", [element], node.children[1]!);
      return BOOLEAN;
    }
    case "index_expression":
      return indexing(w, node);
    case "binary_expression":
    case "range_expression": {
      const value = binary(w, node);
      return looksLikePath(node.text) ? textIn(w, node.text) : value;
    }
    case "infix_expression":
      return infix(w, node);
    case "string_literal":
    case "multiline_string_literal":
      template(w, node);
      referToClassNamed(w, node.text, node);
      return pathOr(w, node.text, STRING);
    case "number_literal":
      return node.text.endsWith("L") ? foreign("long") : INT;
    case "float_literal":
      return foreign(/f$/i.test(node.text) ? "float" : "double");
    case "character_literal":
      return foreign("char");
    default:
      return statement(w, node, wanted);
  }
}

/** The grammar leaves `$name` in a one-line string as text. */
function template(w: JvmWalk, node: SyntaxNode): void {
  for (const [at, part] of node.children.entries()) {
    if (part.type === "interpolation") expression(w, part.firstNamed);
    const name =
      part.type === "string_content" &&
      node.children[at - 1]!.text === "$" &&
      /^[\p{L}_][\p{L}\d_]*/u.exec(part.text)?.[0];
    if (name) w.refer(Use.Value, variableNamed(w, name), { start: part.start, end: part.start + name.length });
  }
}

const isQualified = (w: JvmWalk, node: SyntaxNode, pattern: RegExp): boolean =>
  node.end - node.start < 200 && pattern.test(node.text) && !w.scope.find(node.text.split(".")[0]!);

/** A class or function that is called by its full name. */
export function qualifiedCallee(w: JvmWalk, node: SyntaxNode): Expression | undefined {
  if (!isQualified(w, node, QUALIFIED) && !isQualified(w, node, /^(com|org|net|io|kotlinx?)(\.[a-z]\w*){2,}$/))
    return undefined;
  const named = w.qualified(node.text.split("."));
  const key = methodKey(named.name);
  return candidates(key, [member(named.operand!, key), named, UNKNOWN]);
}

/** The receiver of a navigation. A type there is only mentioned, unless it hands out its constants. */
export function receiverIn(w: JvmWalk, node: SyntaxNode): Expression {
  const object = node.children[0]!;
  const isName = object.type === "identifier" || (object.type === "navigation_expression" && !object.find("::"));
  if (!isName || /^(values|valueOf|entries)$/.test(node.lastNamed?.text ?? "")) return expression(w, object);
  return variable(w, object, Use.Receiver);
}

export function variable(w: JvmWalk, node: SyntaxNode, use: Use): Expression {
  const at = node.lastNamed ?? node;
  const name = nameOf(at);
  const isPlain = node.type === "identifier";
  const receiver = isPlain || isQualified(w, node, QUALIFIED) ? undefined : receiverIn(w, node);
  const target = receiver
    ? propertyOf(w, receiver, name, use === Use.Write)
    : isPlain
      ? variableNamed(w, name)
      : w.qualified(node.text.split("."));
  if (use === Use.Receiver && /^[A-Z]/.test(name)) w.refer(use, member(target, ""), at);
  else w.refer(use === Use.Receiver ? Use.Value : use, target, at);
  if (name === "java" && receiver?.name === "KClass") return foreign("Class", receiver.list);
  if (!receiver || target.op !== Op.Candidates || receiver.op === Op.This) return target;
  const getter = accessorKey(name, false);
  return firstOf([ifHas(receiver, getter, call(member(receiver, getter))), content(target)]);
}

function reference(w: JvmWalk, node: SyntaxNode): Expression {
  const [first, at] = [node.children[0]!, node.children.at(-1)!];
  const written = typeIn(node);
  if (at.text === "class")
    return foreign("KClass", [written ? typeOf(w, written, Use.Value) : instance(expression(w, first))]);
  return callableReference(w, written ? typeOf(w, written) : first.named ? receiverIn(w, node) : undefined, at);
}

/** The result is the declared function's, or else `otherwise`. */
export function operator(
  w: JvmWalk,
  receiver: Expression,
  name: string,
  given: Expression[],
  at: Range,
  otherwise = UNKNOWN,
): Expression {
  if (receiver === INT || receiver === STRING || receiver === BOOLEAN) return otherwise;
  const target = methodOf(w, receiver, name, given, true);
  w.refer(Use.Call, target, at, given);
  return firstOf([ifHas(receiver, methodKey(name), call(target, given)), otherwise]);
}

export function indexing(w: JvmWalk, node: SyntaxNode, assigned?: Expression): Expression {
  const [receiver = UNKNOWN, ...given] = node.namedChildren.map((part) => expression(w, part));
  const at = node.find("[") ?? node;
  return assigned ? operator(w, receiver, "set", [...given, assigned], at) : operator(w, receiver, "get", given, at);
}

export const operatorName = (symbol: string): string | undefined => OPERATORS.get(symbol);

function binary(w: JvmWalk, node: SyntaxNode): Expression {
  const symbol = node.children[1]!;
  const [left, right] = [expression(w, node.firstNamed), expression(w, node.lastNamed)];
  if (symbol.type === "?:") return union([content(left), content(right)]);
  const name = operatorName(symbol.type);
  const result =
    name &&
    operator(w, left, name, [right], symbol, name.startsWith("range") ? foreign("Iterable", [left]) : content(left));
  return !result || name === "compareTo" ? BOOLEAN : result;
}

function infix(w: JvmWalk, node: SyntaxNode): Expression {
  const [left, at, right] = node.namedChildren;
  const receiver = expression(w, left);
  if (!at) return UNKNOWN;
  const given = [w.passing(() => expression(w, right))];
  const target = methodOf(w, receiver, nameOf(at), given);
  w.refer(Use.Call, target, at, given);
  return at.text === "to" ? foreign("Pair", [receiver, given[0]!]) : call(target, given);
}
