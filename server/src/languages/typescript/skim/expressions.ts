// Expressions, by precedence climbing.
import { classOf, decorators } from "./classes";
import { arrowFunction, functionOf, method, modifiers, pattern, propertyName } from "./functions";
import { element } from "./jsx";
import { NUMBER, PRIVATE_NAME, type Scanner, STRING } from "./scanner";
import { type, typeArguments } from "./types";

const RELATIONAL = 8;
const PRECEDENCE = new Map(
  [
    ["??"],
    ["||"],
    ["&&"],
    ["|"],
    ["^"],
    ["&"],
    ["==", "!=", "===", "!=="],
    ["<", ">", "<=", ">=", "instanceof", "in", "as", "satisfies"],
    ["<<", ">>", ">>>"],
    ["+", "-"],
    ["*", "/", "%"],
    ["**"],
  ].flatMap((operators, index) => operators.map((operator) => [operator, index + 1])),
);

// prettier-ignore
const ASSIGNMENTS = new Set(["=", "+=", "-=", "*=", "/=", "%=", "**=", "<<=", ">>=", ">>>=", "&=", "|=", "^=", "&&=", "||=", "??="]);
const REGEX = /\/(?:[^/\\[\r\n]|\\.|\[(?:[^\]\\\r\n]|\\.)*\])+\/[a-z]*/y;
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[^]|\$(?!\{))[^`\\$]*)*(?:`|\$\{)/y;

const endsExpression = ({ token }: Scanner): boolean => token === ")" || token === "," || token === "]";

export function expressions(s: Scanner): void {
  const { start } = s;
  expression(s);
  if (!s.at(",")) return;
  while (s.eat(",")) expression(s);
  s.close("sequence_expression", start);
}

export function expression(s: Scanner): void {
  const { start, previousEnd, token } = s;
  if (token === "yield") {
    s.next();
    if (!s.endsStatement && !endsExpression(s)) {
      s.eat("*");
      expression(s);
    }
    return s.close("yield_expression", start);
  }
  if ((token === "(" || token === "<" || token === "async") && arrowFunction(s)) return;
  unary(s);
  if (endsExpression(s) || s.token === ";" || s.token === "}") return;
  if (s.token === "=>" && s.last.type === "identifier") {
    s.rewind(start, previousEnd);
    if (!arrowFunction(s)) s.refuse();
    return;
  }
  operators(s, start, 0);
  if (s.token === "?") return conditional(s, start);
  if (!ASSIGNMENTS.has(s.token)) return;
  if (s.last.type === "array" || s.last.type === "object") {
    s.rewind(start, previousEnd);
    pattern(s, true);
  }
  s.as("left");
  const kind = s.token === "=" ? "assignment_expression" : "augmented_assignment_expression";
  if (!s.eat("=")) s.keep("operator");
  expression(s);
  s.as("right");
  s.close(kind, start);
}

function conditional(s: Scanner, start: number): void {
  s.as("condition");
  s.next();
  expression(s);
  s.as("consequence");
  s.expect(":");
  expression(s);
  s.as("alternative");
  s.close("ternary_expression", start);
}

/** Continues the operand that began at `start` with the operators that bind more tightly than `above`. */
function operators(s: Scanner, start: number, above: number): void {
  for (;;) {
    if (s.token === ">") s.joinGreaterThan();
    const { token } = s;
    const precedence = PRECEDENCE.get(token) ?? 0;
    if (precedence <= above) return;
    if (precedence === RELATIONAL && s.isName) {
      if (s.startsLine) return;
      s.next();
      if (!s.eat("const")) type(s);
      s.close(token === "as" ? "as_expression" : "satisfies_expression", start);
      continue;
    }
    s.as("left");
    s.keep("operator");
    const right = s.start;
    unary(s);
    operators(s, right, token === "**" ? precedence - 1 : precedence);
    s.as("right");
    s.close("binary_expression", start);
  }
}

function unary(s: Scanner): void {
  const { start, token } = s;
  switch (token) {
    case "!":
    case "-":
    case "+":
    case "~":
    case "typeof":
    case "void":
    case "delete":
    case "++":
    case "--":
      s.keep("operator");
      unary(s);
      s.as("argument");
      return s.close(token === "++" || token === "--" ? "update_expression" : "unary_expression", start);
    case "await":
      s.next();
      unary(s);
      return s.close("await_expression", start);
    case "<":
      if (s.hasJsx) return element(s);
      typeArguments(s);
      unary(s);
      return s.close("type_assertion", start);
    default:
      chain(s);
      if ((!s.at("++") && !s.at("--")) || s.startsLine) return;
      s.as("argument");
      s.keep("operator");
      s.close("update_expression", start);
  }
}

/** An operand with its members and calls. What `new` makes ends before its first call. */
export function chain(s: Scanner, takesCalls = true): void {
  const { start } = s;
  operand(s);
  let callee = s.last;
  for (;;) {
    const isOptional = s.eat("?.");
    if (s.token === "(" || s.token === "`") {
      if (!takesCalls && s.token === "(") return;
      callee.field = "function";
      if (s.token === "(") argumentList(s);
      else template(s, "template_string", substitution);
      s.as("arguments");
      s.close("call_expression", start);
    } else if (s.token === "[") {
      s.as("object");
      s.next();
      expressions(s);
      s.as("index");
      s.expect("]");
      s.close("subscript_expression", start);
    } else if (s.token === "<") {
      if (!takesCalls || !s.hasTypeArguments || !s.attempt(typeArgumentsOfValue)) return;
      if (s.at("(") || s.at("`")) continue;
      s.close("instantiation_expression", start);
    } else if (isOptional || s.eat(".")) {
      s.as("object");
      if (s.token === PRIVATE_NAME) s.leaf("private_property_identifier", "property");
      else s.word("property_identifier", "property");
      s.close("member_expression", start);
    } else if (s.token === "!" && !s.startsLine) {
      s.next();
      s.close("non_null_expression", start);
    } else {
      return;
    }
    callee = s.last;
  }
}

/** They are comparisons instead if an operand follows. */
function typeArgumentsOfValue(s: Scanner): boolean {
  typeArguments(s);
  return s.at("(") || s.at("`") || s.endsStatement || endsExpression(s) || s.at("as");
}

export function argumentList(s: Scanner): void {
  s.list("arguments", "(", item, ")", "arguments");
}

export function item(s: Scanner): void {
  const { start } = s;
  const isSpread = s.eat("...");
  expression(s);
  if (isSpread) s.close("spread_element", start);
}

export function parenthesized(s: Scanner, field = ""): void {
  const { start } = s;
  s.expect("(");
  expressions(s);
  s.expect(")");
  s.close("parenthesized_expression", start, field);
}

const isFunctionOnLine = (s: Scanner): boolean => s.token === "function" && !s.startsLine;
export const atAsyncFunction = (s: Scanner): boolean => s.token === "async" && s.peek(isFunctionOnLine);

function operand(s: Scanner): void {
  const { token } = s;
  if (s.isName) {
    if (atAsyncFunction(s)) return functionOf(s, false);
    return s.leaf(token === "undefined" ? token : "identifier");
  }
  switch (token) {
    case STRING:
      return s.leaf("string");
    case NUMBER:
      return s.leaf("number");
    case "{":
      return s.list("object", "{", property, "}");
    case "[":
      return s.list("array", "[", itemOrHole, "]");
    case "(":
      return parenthesized(s);
    case "this":
    case "super":
    case "true":
    case "false":
    case "null":
      return s.leaf(token);
    case "`":
      return template(s, "template_string", substitution);
    case "/":
    case "/=":
      s.end = s.endOf(REGEX, s.start);
      return s.leaf("regex");
    case "function":
      return functionOf(s, false);
    case "new":
    case "import":
      return newOrImport(s);
    case PRIVATE_NAME:
      return s.leaf("private_property_identifier");
    default: {
      const { start } = s;
      decorators(s);
      return classOf(s, "class", start);
    }
  }
}

const isDot = ({ token }: Scanner): boolean => token === ".";

function newOrImport(s: Scanner): void {
  const { start, token } = s;
  if (token === "import" && !s.peek(isDot)) return s.leaf("import");
  s.next();
  if (s.eat(".")) {
    const isPhase = s.text === "defer" || s.text === "source";
    s.next();
    return s.close(isPhase ? "import" : "meta_property", start);
  }
  chain(s, false);
  s.as("constructor");
  if (s.at("<") && s.hasTypeArguments) s.attempt(typeArgumentsOfValue);
  if (s.at("(")) argumentList(s);
  s.close("new_expression", start);
}

function itemOrHole(s: Scanner): void {
  if (s.token !== ",") item(s);
}

function property(s: Scanner): void {
  const { start, isName } = s;
  if (s.token === "...") return item(s);
  modifiers(s);
  propertyName(s);
  if (s.token === "(" || s.token === "<") return method(s, start);
  if (s.eat(":")) {
    s.as("key");
    expression(s);
    s.as("value");
    return s.close("pair", start);
  }
  if (!isName || s.last.start !== start) s.refuse();
  s.last.type = "shorthand_property_identifier";
  s.as("");
}

function substitution(s: Scanner): void {
  const start = s.previousEnd - "${".length;
  expressions(s);
  // Text follows the brace, so it is taken without scanning on.
  s.previousEnd = s.end;
  s.close("template_substitution", start);
}

export function template(s: Scanner, kind: string, inner: (s: Scanner) => void): void {
  const { start } = s;
  for (;;) {
    s.end = s.endOf(TEMPLATE_TEXT, s.end);
    const isOver = s.source[s.end - 1] === "`";
    s.next();
    if (isOver) return s.close(kind, start);
    inner(s);
    if (s.token !== "}") s.refuse();
  }
}
