// Go's expressions: each is visited for its references, and gives what it evaluates to.
import { ALL_RESULTS, Op, Use } from "../../facts/facts";
import {
  call,
  closure,
  content,
  Expression,
  foreign,
  ifHas,
  member,
  NOTHING,
  spread,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import { firstAnswer } from "../../syntax/plugin";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { ELEMENT } from "./names";
import { functionBody, statement } from "./statements";
import { looksLikePath, textIn } from "./texts";
import { INTEGER, isBasicType, typeOf } from "./types";
import type { Walk } from "./walk";

const STRING = foreign("string");

const elementOf = (collection: Expression): Expression => content(member(collection, ELEMENT));

export function expression(w: Walk, node: SyntaxNode | undefined, use = Use.Value): Expression {
  const value = visit(w, node, use);
  return looksLikePath(node) ? textIn(w, node) : value;
}

function visit(w: Walk, node: SyntaxNode | undefined, use: Use): Expression {
  if (!node) return UNKNOWN;
  switch (node.type) {
    case "identifier":
    case "selector_expression":
    case "type_identifier":
    case "qualified_type": {
      const [target, at] = nameIn(w, node);
      w.refer(use, target, at);
      return target;
    }
    case "call_expression":
      return invocation(w, node, node.get("function"), node.get("arguments")?.namedChildren ?? []);
    case "type_conversion_expression": {
      // `F[T](x)` is a call or a conversion, and only the definition of F tells which.
      const type = node.get("type");
      if (type?.type === "generic_type") return invocation(w, type, type.get("type"), node.all("operand"));
      expression(w, node.get("operand"));
      return typeOf(w, type, Use.Value);
    }
    case "composite_literal":
      return literal(w, node.get("body"), node.get("type"), typeOf(w, node.get("type"), Use.Call));
    case "func_literal":
      return w.closure(() => closure(...functionBody(w, node)));
    case "type_assertion_expression":
      expression(w, node.get("operand"));
      return typeOf(w, node.get("type"));
    case "index_expression":
      expression(w, node.get("index"));
      return elementOf(expression(w, node.get("operand")));
    case "unary_expression": {
      const operand = expression(w, node.get("operand"));
      return node.get("operator")?.type === "<-" ? elementOf(operand) : content(operand);
    }
    case "parenthesized_expression":
    case "literal_element":
      return expression(w, node.firstNamed, use);
    case "variadic_argument":
      return spread(expression(w, node.firstNamed));
    case "binary_expression": {
      const [left, right] = [node.get("left"), node.get("right")].map((side) => expression(w, side));
      return content(left === INTEGER ? right! : left!);
    }
    case "slice_expression":
    case "type_instantiation_expression":
      return content(node.namedChildren.map((part) => expression(w, part))[0]!);
    case "interpreted_string_literal":
    case "raw_string_literal":
      return STRING;
    case "int_literal":
    case "float_literal":
    case "rune_literal":
    case "iota":
    case "true":
    case "false":
      return INTEGER;
    case "nil":
      return NOTHING;
    default:
      if (node.type.endsWith("_type")) return typeOf(w, node);
      if (node.children.length > 0) statement(w, node);
      return UNKNOWN;
  }
}

/** What a name or selector means, and where its last name is. */
function nameIn(w: Walk, node: SyntaxNode): [Expression, SyntaxNode] {
  const [operand, field] = [node.get("operand") ?? node.get("package"), node.get("field") ?? node.get("name")];
  if (!operand || !field) return [w.name(node.text), node];
  // A method may run whatever its receiver holds, so the receiver is read whole.
  const receiver = operand.type === "package_identifier" ? w.name(operand.text) : expression(w, operand);
  return [member(receiver, field.text), field];
}

const NAMES = new Set(["identifier", "selector_expression", "type_identifier", "qualified_type"]);

const RESULTS_OF_A_CALL = [new Expression(Op.Spread, ALL_RESULTS, UNKNOWN)];

function invocation(w: Walk, node: SyntaxNode, callee: SyntaxNode | undefined, given: SyntaxNode[]): Expression {
  const builtIn = callee?.type === "identifier" && !w.scope.find(callee.text) ? callee.text : "";
  if (builtIn === "new" || builtIn === "make") {
    for (const size of given.slice(1)) expression(w, size);
    const isValue =
      builtIn === "new" && /_literal$|^(call|binary|unary|index|type_assertion)_expression$/.test(given[0]?.type ?? "");
    return isValue ? expression(w, given[0]) : typeOf(w, given[0], Use.Value);
  }
  const [target, at] = callee && NAMES.has(callee.type) ? nameIn(w, callee) : [indirectCallee(w, callee), undefined];
  const typeArguments = node.get("type_arguments")?.namedChildren.map((type) => typeOf(w, type, Use.Value));
  // What is passed to a call is not merely stored: the call may run it.
  const { stores } = w;
  w.stores = false;
  const values =
    firstAnswer(w.hooks, (hooks) => hooks.arguments?.(callee, given)) ??
    given.map((argument) => expression(w, argument));
  w.stores = stores;
  if (isBasicType(builtIn)) return foreign(builtIn);
  // A lone call may supply several arguments.
  const mayBeSeveral = given.length === 1 && given[0]!.type === "call_expression";
  if (at) w.refer(Use.Call, target, at, mayBeSeveral ? RESULTS_OF_A_CALL : values.map(countOnly));
  return builtIn === "append" ? content(values[0] ?? UNKNOWN) : call(target, values, typeArguments);
}

/** Go has no overloads, so only the number of a call's arguments matters to its edge. */
const countOnly = (value: Expression): Expression => (value.op === Op.Spread ? spread(UNKNOWN) : UNKNOWN);

/** `f[x](…)` calls a generic function, or an element of `f`. */
function indirectCallee(w: Walk, callee: SyntaxNode | undefined): Expression {
  if (callee?.type !== "index_expression") return expression(w, callee);
  expression(w, callee.get("index"));
  const operand = expression(w, callee.get("operand"));
  return union([operand, elementOf(operand)]);
}

const COLLECTIONS = new Set(["slice_type", "array_type", "implicit_length_array_type", "map_type"]);

/** `written` is the type as far as the source spells it out. Inner literals may leave theirs out. */
function literal(w: Walk, body: SyntaxNode | undefined, written: SyntaxNode | undefined, type: Expression): Expression {
  const isCollection = COLLECTIONS.has(written?.type ?? "");
  for (const entry of body?.namedChildren ?? []) {
    const isKeyed = entry.type === "keyed_element";
    const [key, value] = isKeyed
      ? [entry.firstNamed?.firstNamed, entry.lastNamed?.firstNamed]
      : [undefined, entry.firstNamed];
    if (key?.type === "literal_value") literal(w, key, written?.get("key"), UNKNOWN);
    else if (key?.type !== "identifier" || isCollection) expression(w, key);
    else fieldOrKey(w, type, key);
    if (entry.type === ERROR) statement(w, entry);
    else if (value?.type !== "literal_value") expression(w, value);
    else literal(w, value, written?.get("element") ?? written?.get("value"), elementOf(type));
  }
  return type;
}

/** A name before a colon is a field, unless the literal's type turns out to be a named map or array. */
function fieldOrKey(w: Walk, type: Expression, key: SyntaxNode): void {
  w.refer(Use.Write, ifHas(type, key.text, member(type, key.text)), key);
  w.refer(Use.Value, ifHas(type, ELEMENT, w.name(key.text)), key);
}
