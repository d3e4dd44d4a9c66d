// Visits an expression: reports the names it uses, and returns what it evaluates to.
import { Use } from "../../facts/facts";
import {
  type Expression,
  foreign,
  member,
  narrow,
  NONE,
  NOTHING,
  resultOf,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import { Scope } from "../../syntax/scope";
import { isText } from "../../syntax/text";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { bindName, bindTarget } from "./assignments";
import { referToDottedPath, runModule } from "./by-name";
import { invocation } from "./calls";
import { lambda } from "./functions";
import { assume, narrowed, proofsOf } from "./narrowing";
import { broken } from "./statements";
import { looksLikePath, textIn } from "./texts";
import { awaited, bare, dottedName, elementOf, isStarred, NUMBER, STRING, tupleOf, type Walk } from "./walk";

/** A few elements tell the type of a collection. */
const SAMPLED_ELEMENTS = 6;
const OPERATORS: Readonly<Record<string, string>> = {
  "+": "__add__",
  "-": "__sub__",
  "*": "__mul__",
  "/": "__truediv__",
  "|": "__or__",
  "&": "__and__",
  "%": "__mod__",
};

function anyOf(values: readonly Expression[]): Expression {
  const distinct = [...new Set(values)];
  if (distinct.length > SAMPLED_ELEMENTS && distinct.every((value) => value === STRING || isText(value))) return STRING;
  return distinct.length === 0 || distinct.length > SAMPLED_ELEMENTS ? UNKNOWN : union(distinct);
}

export function expression(w: Walk, node: SyntaxNode): Expression {
  switch (node.type) {
    case "identifier":
    case "attribute":
      return w.visited.has(node) ? UNKNOWN : use(w, node, Use.Value);
    case "call":
      return invocation(w, node);
    case "string":
    case "concatenated_string":
      referToDottedPath(w, node);
      last(w, node);
      return looksLikePath(node) ? textIn(w, node) : STRING;
    case "string_content":
    case "integer":
    case "float":
    case "true":
    case "false":
      return NUMBER;
    case "none":
      return NOTHING;
    case "parenthesized_expression":
    case "list_splat":
      return last(w, node);
    case "keyword_argument":
      return expression(w, node.children.at(-1)!);
    case "await":
      return awaited(last(w, node));
    case "yield": {
      const value = node.firstNamed ? last(w, node) : NOTHING;
      w.frame?.yielded.push(node.find("from") ? elementOf(value) : value);
      return UNKNOWN;
    }
    case "lambda":
      return lambda(w, node);
    case "named_expression": {
      const value = expression(w, node.children.at(-1)!);
      bindName(w, node.children[0]!, value);
      return value;
    }
    case "list":
    case "set":
    case "tuple":
    case "expression_list": {
      const items = node.namedChildren;
      runModule(w, items);
      const values = items.map((item) => (isStarred(item) ? elementOf(expression(w, item)) : expression(w, item)));
      const isTuple = node.type !== "list" && node.type !== "set";
      if (isTuple && items.length <= SAMPLED_ELEMENTS && items.length > 0 && !items.some(isStarred))
        return tupleOf(values);
      return foreign(isTuple ? "tuple" : node.type, [anyOf(values)]);
    }
    case "dictionary": {
      const values = node.namedChildren.map((entry) => (entry.type === "pair" ? last(w, entry) : expression(w, entry)));
      return foreign("dict", [UNKNOWN, anyOf(values)]);
    }
    case "list_comprehension":
    case "set_comprehension":
    case "dictionary_comprehension":
    case "generator_expression":
      return comprehension(w, node);
    case "subscript":
      return subscript(w, node);
    case "conditional_expression": {
      const [whenTrue, condition, whenFalse] = node.namedChildren;
      if (!whenTrue || !condition || !whenFalse) return last(w, node);
      expression(w, condition);
      const first = narrowed(w, condition, true, () => expression(w, whenTrue));
      return union([first, narrowed(w, condition, false, () => expression(w, whenFalse))]);
    }
    case "boolean_operator": {
      const [left, right] = [node.children[0]!, node.children.at(-1)!];
      const isAnd = node.get("operator")?.type === "and";
      const first = expression(w, left);
      const second = narrowed(w, left, isAnd, () => expression(w, right));
      return isAnd ? second : union([first, second]);
    }
    case "binary_operator": {
      const [left, right] = node.namedChildren.map((side) => expression(w, side));
      const method = OPERATORS[node.get("operator")?.type ?? ""];
      const isPath =
        (method === "__add__" || method === "__mod__") &&
        left &&
        right &&
        (isText(left) || isText(right) || (right === STRING && looksLikePath(node)));
      if (isPath) return textIn(w, node);
      return left === STRING ? STRING : left && method ? resultOf(left, method) : UNKNOWN;
    }
    case ERROR:
      broken(w, node);
      return UNKNOWN;
    default:
      last(w, node);
      return node.type === "comparison_operator" || node.type === "not_operator" ? NUMBER : UNKNOWN;
  }
}

/** Visits every child, and returns the last one's value. */
function last(w: Walk, node: SyntaxNode): Expression {
  let value = UNKNOWN;
  for (const child of node.children) if (child.named) value = expression(w, child);
  return value;
}

function narrowedValue(w: Walk, node: SyntaxNode): Expression | undefined {
  const name = w.hasNarrowedAttribute && node.type === "attribute" ? dottedName(node) : undefined;
  return name && w.scope.find(name) ? w.name(name) : undefined;
}

/** Visits `object`, and returns its member `name`; the reference to that member is left to the caller. */
export function memberOf(w: Walk, object: SyntaxNode, name: string): Expression {
  const inner = bare(object);
  const receiver = place(w, inner);
  const target = member(receiver?.[0] ?? expression(w, inner), name);
  if (receiver && inner !== w.registry) w.refer(Use.Receiver, target, receiver[1]);
  const proved = narrowedValue(w, inner);
  return proved ? member(proved, name) : target;
}

/** What a name or attribute denotes, and where its last name is. */
function place(w: Walk, node: SyntaxNode): [target: Expression, at: SyntaxNode] | undefined {
  if (node.type === "identifier") return [w.variable(node.text), node];
  const name = node.type === "attribute" ? node.get("attribute") : undefined;
  if (!name) return undefined;
  // The class has the members of its instances.
  if (name.text === "__class__") return [expression(w, node.children[0]!), name];
  return [memberOf(w, node.children[0]!, name.text), name];
}

export function use(w: Walk, node: SyntaxNode, how: Use, given = NONE): Expression {
  const inner = bare(node);
  const found = place(w, inner);
  if (!found) return inner.type === "attribute" ? last(w, inner) : expression(w, inner);
  w.refer(how, found[0], found[1], given);
  return narrowedValue(w, inner) ?? found[0];
}

function subscript(w: Walk, node: SyntaxNode): Expression {
  const collection = expression(w, node.children[0]!);
  const keys = node.all("subscript");
  for (const key of keys) expression(w, key);
  if (keys[0]?.type === "slice") return collection;
  if (keys[0]?.type === "integer" && /^[0-5]$/.test(keys[0].text))
    return narrow(resultOf(collection, "__getitem__"), collection, `__${keys[0].text}`);
  return resultOf(collection, "__getitem__");
}

function comprehension(w: Walk, node: SyntaxNode): Expression {
  const body = node.get("body");
  return w.using({ stores: false, scope: w.scope }, () => {
    for (const clause of node.namedChildren.filter((child) => child !== body)) {
      const target = clause.get("left");
      const sources = target ? clause.all("right").filter(({ named }) => named) : [clause];
      const values = sources.map((source) => expression(w, source));
      if (clause.type === "if_clause" && clause.firstNamed) assume(w, proofsOf(w, clause.firstNamed, true));
      if (!target) continue;
      w.scope = new Scope(w.scope, w.scope.container);
      bindTarget(w, target, elementOf(values[0] ?? UNKNOWN), (name, value) => w.scope.declare(name.text, value));
    }
    if (!body) return UNKNOWN;
    if (body.type === "pair")
      return foreign(
        "dict",
        body.namedChildren.map((side) => expression(w, side)),
      );
    return foreign(node.type === "generator_expression" ? "Iterator" : node.type.split("_")[0]!, [expression(w, body)]);
  });
}
