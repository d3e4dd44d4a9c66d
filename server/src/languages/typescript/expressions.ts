// Visits an expression: reports the names it uses, and returns what it evaluates to.
import { ANY_MEMBER, Op, Use } from "../../facts/facts";
import {
  call,
  construct,
  content,
  expected,
  type Expression,
  foreign,
  member,
  named,
  NONE,
  NOTHING,
  record,
  spread,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import { firstAnswer } from "../../syntax/plugin";
import { isText } from "../../syntax/text";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { visitArguments } from "./arguments";
import { assignment } from "./assignments";
import { localClass } from "./classes";
import { closureOf } from "./functions";
import { importedModule, moduleAsValue, scannedByOption, scriptByPath } from "./imports";
import { narrowed } from "./narrowing";
import { broken } from "./statements";
import { looksLikePath, textIn } from "./texts";
import { mention, typeArgumentsOf, typeOf } from "./types";
import {
  arrayOf,
  awaited,
  bare,
  BOOLEAN,
  dottedName,
  elementOf,
  keyName,
  literalText,
  NUMBER,
  STRING,
  type Walk,
} from "./walk";

/** They hand back what they are given, and run none of it. */
const STORING_CALLS = new Set(["Object.assign", "Object.freeze", "Object.seal"]);
const STORING_TYPES = new Set(["Map", "Set", "WeakMap", "WeakSet"]);
const SPREAD_ARGUMENTS = [spread(UNKNOWN)];
/** A few elements tell the type of an array literal. */
const SAMPLED_ELEMENTS = 6;

/** `wanted` is what the context expects, which gives the parameters of a callback their types. */
export function expression(w: Walk, node: SyntaxNode, wanted = UNKNOWN): Expression {
  switch (node.type) {
    case "identifier":
    case "shorthand_property_identifier":
    case "member_expression":
    case "subscript_expression":
      return use(w, node, Use.Value);
    case "this":
      return w.self;
    case "super":
      return w.enclosingClass ? w.receiver(w.enclosingClass.type, Op.Super) : UNKNOWN;
    case "string":
      return looksLikePath(node) ? textIn(w, node) : STRING;
    case "template_string":
      last(w, node);
      return looksLikePath(node) ? textIn(w, node) : STRING;
    case "jsx_text":
      return STRING;
    case "number":
      return NUMBER;
    case "true":
    case "false":
      return BOOLEAN;
    case "regex":
      return foreign("RegExp");
    case "null":
    case "undefined":
      return NOTHING;
    case "call_expression":
      return moduleAsValue(w, node) ?? invocation(w, node);
    case "new_expression":
      return invocation(w, node);
    case "arrow_function":
    case "function_expression":
    case "generator_function":
      return closureOf(w, node, wanted);
    case "class":
      return localClass(w, node);
    case "object":
      return objectLiteral(w, node, wanted);
    case "array": {
      const each = wanted === UNKNOWN ? UNKNOWN : elementOf(wanted);
      const elements = node.namedChildren.map((item) =>
        item.type === "spread_element" ? elementOf(last(w, item)) : expression(w, item, each),
      );
      const distinct = [...new Set(elements)];
      return arrayOf(distinct.length === 0 || distinct.length > SAMPLED_ELEMENTS ? UNKNOWN : union(distinct));
    }
    case "await_expression":
      return awaited(last(w, node));
    case "parenthesized_expression":
    case "non_null_expression":
    case "sequence_expression":
    case "jsx_expression":
      return last(w, node, wanted);
    case "as_expression":
    case "satisfies_expression": {
      const [value, type] = node.namedChildren;
      const declared = type ? typeOf(w, type) : UNKNOWN;
      const inner = value ? expression(w, value, type ? declared : wanted) : UNKNOWN;
      return type && node.type === "as_expression" ? declared : inner;
    }
    case "type_assertion":
      if (node.lastNamed) expression(w, node.lastNamed);
      return typeArgumentsOf(w, node.firstNamed)[0] ?? UNKNOWN;
    case "instantiation_expression":
      typeArgumentsOf(w, node.get("type_arguments"));
      return node.firstNamed ? expression(w, node.firstNamed) : UNKNOWN;
    case "assignment_expression":
    case "augmented_assignment_expression":
      return assignment(w, node);
    case "binary_expression":
      return binary(w, node, wanted);
    case "ternary_expression": {
      const [condition, consequence, alternative] = node.namedChildren;
      if (!condition || !consequence || !alternative) return last(w, node);
      expression(w, condition);
      const whenTrue = narrowed(w, condition, true, () => expression(w, consequence, wanted));
      return union([whenTrue, narrowed(w, condition, false, () => expression(w, alternative, wanted))]);
    }
    case "jsx_opening_element":
    case "jsx_self_closing_element":
      return element(w, node);
    case "jsx_closing_element":
      return UNKNOWN;
    case "decorator":
      return node.firstNamed?.type === "call_expression" || !node.firstNamed
        ? last(w, node)
        : use(w, node.firstNamed, Use.Call, SPREAD_ARGUMENTS);
    case ERROR:
      broken(w, node);
      return UNKNOWN;
    default:
      last(w, node);
      return node.type === "unary_expression" ? BOOLEAN : UNKNOWN;
  }
}

/** Visits every child, and returns the last one's value. */
function last(w: Walk, node: SyntaxNode, wanted = UNKNOWN): Expression {
  let value = UNKNOWN;
  for (const child of node.children) if (child.named) value = expression(w, child, wanted);
  return value;
}

/** What a name or member access denotes, and where its last name is; the reference itself is left to the caller. */
function place(w: Walk, node: SyntaxNode): [target: Expression, at: SyntaxNode] | undefined {
  if (node.type === "identifier" || node.type === "shorthand_property_identifier") return [w.name(node.text), node];
  if (node.type !== "member_expression" && node.type !== "subscript_expression") return undefined;
  const object = node.get("object");
  const property = node.get("property");
  const index = node.get("index");
  const at = property ?? index;
  if (!object || !at) return undefined;
  const name = property?.text ?? literalText(at) ?? (at.type === "number" ? at.text : ANY_MEMBER);
  const inner = bare(object);
  const receiver = place(w, inner);
  const target = member(receiver?.[0] ?? importedModule(w, inner) ?? expression(w, inner), name);
  if (receiver) w.refer(Use.Receiver, target, receiver[1]);
  if (index) expression(w, index);
  return [target, at];
}

export function use(w: Walk, node: SyntaxNode, how: Use, given = NONE): Expression {
  const inner = bare(node);
  const found = place(w, inner);
  if (!found)
    return inner.type === "subscript_expression" || inner.type === "member_expression"
      ? last(w, inner)
      : expression(w, inner);
  w.refer(how, found[0], found[1], given);
  return found[0];
}

/** A test's helper may request it. A plain variable such as `path` is too common to count. */
const mayPassPath = (node: SyntaxNode): boolean =>
  (node.type !== "identifier" || /^[A-Z]|[uU]rl$/.test(node.text)) && looksLikePath(node);

/** The classes and instances among values, also in an array or an object of options: `{ plugins: [new Audit()] }`. */
function objectsIn(values: readonly Expression[], found?: Expression[]): Expression[] | undefined {
  for (const each of values) {
    const value = each.op === Op.Named ? each.operand! : each;
    const { op, list, name } = value;
    if (op === Op.Record || op === Op.Foreign || op === Op.Union) found = objectsIn(list, found);
    else if (op === Op.New || (op !== Op.Text && name !== "" && name < "a")) (found ??= []).push(value);
  }
  return found;
}

function invocation(w: Walk, node: SyntaxNode): Expression {
  const isNew = node.type === "new_expression";
  let callee = node.get(isNew ? "constructor" : "function");
  if (!callee) return last(w, node);
  const answer = isNew ? undefined : firstAnswer(w.hooks, (hooks) => hooks.call?.(node, callee!));
  if (answer) return answer;
  // The grammar reads `await f<T>(x)` as a call of `await f`.
  const misreadAwait = callee.type === "await_expression" ? callee.firstNamed : undefined;
  callee = misreadAwait ?? callee;
  const list = node.get("arguments");
  const nodes = list?.type === "template_string" ? [list] : (list?.namedChildren ?? []);
  const loose = list?.type === "template_string" || nodes.some(({ type }) => type === "spread_element");
  const counted = loose
    ? SPREAD_ARGUMENTS
    : nodes.map((each) => (mayPassPath(each) ? content(textIn(w, each)) : UNKNOWN));

  const { stores } = w;
  const name = stores || w.source.startsWith("Object.", callee.start) ? (dottedName(callee) ?? "") : "";
  const storing = (isNew ? STORING_TYPES : STORING_CALLS).has(name);
  w.stores = false;
  let target: Expression;
  if (callee.type === "super") w.refer(Use.Call, (target = w.enclosingClass?.base ?? UNKNOWN), callee, counted);
  else target = use(w, callee, Use.Call, counted);
  w.stores = stores && storing;

  const typeArguments = typeArgumentsOf(w, node.get("type_arguments"));
  const make = isNew ? construct : call;
  for (const argument of nodes)
    if (argument.type === "string" && w.source[argument.start + 1] === ".") scriptByPath(w, callee, argument);
  const given = visitArguments(w, target, nodes, (known) => make(target, known, typeArguments));
  w.stores = stores;

  const objects = objectsIn(given);
  if (objects) w.handOver(target, objects, callee);
  if (storing && !isNew) return union(given);
  const method = target.op === Op.Member && !isNew ? target.name : "";
  const result = make(target, given, typeArguments);
  // These may be ordinary methods too, so both readings stand.
  if (method === "call" || method === "apply") return union([call(target.operand!), result]);
  return misreadAwait ? awaited(result) : result;
}

function binary(w: Walk, node: SyntaxNode, wanted: Expression): Expression {
  const left = node.get("left");
  const operator = node.get("operator")?.type;
  const right = node.get("right");
  if (!left || !right) return last(w, node);
  const first = expression(w, left, wanted);
  if (operator === "&&") return narrowed(w, left, true, () => expression(w, right, wanted));
  if (operator === "??") return union([first, expression(w, right, wanted)]);
  if (operator === "||") return union([first, narrowed(w, left, false, () => expression(w, right, wanted))]);
  if (operator === "instanceof" && dottedName(right)) mention(w, right, true);
  else if (isText(expression(w, right)) || isText(first)) return operator === "+" ? textIn(w, node) : NUMBER;
  return operator === "+" ? STRING : NUMBER;
}

function objectLiteral(w: Walk, node: SyntaxNode, wanted: Expression): Expression {
  const entries: Expression[] = [];
  for (const hooks of w.hooks) hooks.object?.(node);
  for (const entry of node.children) {
    if (!entry.named) continue;
    const key = entry.get("key") ?? entry.get("name") ?? entry;
    if (key.type === "computed_property_name") expression(w, key);
    if (entry.type === "spread_element") {
      entries.push(spread(last(w, entry)));
      continue;
    }
    const name = keyName(key);
    scannedByOption(w, name, entry.get("value") ?? entry);
    const each = wanted === UNKNOWN ? UNKNOWN : content(member(wanted, name));
    let value =
      entry.type === "method_definition" ? closureOf(w, entry, each) : expression(w, entry.get("value") ?? entry, each);
    if (entry.find("get")) value = call(value);
    // Plain data is left out: the facts of a fixture would otherwise be as large as the fixture.
    if (value.op !== Op.Foreign || value.list.some(({ op }) => op !== Op.Foreign && op !== Op.Text))
      entries.push(named(name, value));
  }
  return record(entries);
}

/** Rendering a component is a call. */
function element(w: Walk, node: SyntaxNode): Expression {
  const name = node.get("name");
  const isComponent =
    name?.type === "member_expression" || (name?.type === "identifier" && !/^[a-z]|-/.test(name.text));
  const properties = name && isComponent ? expected(call(use(w, name, Use.Call, SPREAD_ARGUMENTS)), 0) : UNKNOWN;
  for (const attribute of node.all("attribute")) {
    const [key, value] = attribute.type === "jsx_attribute" ? attribute.namedChildren : [undefined, attribute];
    const wanted = key && properties !== UNKNOWN ? content(member(properties, key.text)) : UNKNOWN;
    if (value) expression(w, value, wanted);
  }
  return UNKNOWN;
}
