// Functions and methods, their parameters, and the patterns that bind names.
import { decorators } from "./classes";
import { chain, expression } from "./expressions";
import { NAME, NUMBER, PRIVATE_NAME, type Scanner, STRING } from "./scanner";
import { block } from "./statements";
import { annotation, returnAnnotation, typeParameters } from "./types";

export function functionOf(s: Scanner, isDeclaration: boolean): void {
  const { start } = s;
  s.keepIf("async");
  s.expect("function");
  const isGenerator = s.keepIf("*");
  const isDeclared = isDeclaration && s.isName;
  if (s.isName) s.leaf("identifier", "name");
  signature(s);
  if (isDeclared && !s.at("{")) {
    s.semicolon();
    return s.close("function_signature", start);
  }
  block(s, "body");
  if (isGenerator) s.close(isDeclared ? "generator_function_declaration" : "generator_function", start);
  else s.close(isDeclared ? "function_declaration" : "function_expression", start);
}

/** What follows a method's name. */
export function method(s: Scanner, start: number, withoutBody = "method_signature"): void {
  signature(s);
  if (s.token !== "{") return s.close(withoutBody, start);
  block(s, "body");
  s.close("method_definition", start);
}

export function parameters(s: Scanner): void {
  typeParameters(s);
  s.list("formal_parameters", "(", parameter, ")", "parameters");
}

export function signature(s: Scanner): void {
  parameters(s);
  returnAnnotation(s);
}

/** False, with nothing read, when this is not one. */
export function arrowFunction(s: Scanner): boolean {
  const { start } = s;
  if (s.token === "(" ? !s.peek(mayOpenParameters) : s.token === "<" && s.hasJsx && !s.peek(mayOpenTypeParameters))
    return false;
  if (!s.attempt(arrowHead)) return false;
  if (s.at("{")) block(s);
  else expression(s);
  s.as("body");
  s.close("arrow_function", start);
  return true;
}

function arrowHead(s: Scanner): boolean {
  if (s.keepIf("async") && s.startsLine) return false;
  if (s.isName) s.leaf("identifier", "parameter");
  else if (s.token === "(" || s.token === "<") signature(s);
  return s.eat("=>");
}

const followsParameter = ({ token }: Scanner): boolean =>
  token === ")" || token === ":" || token === "," || token === "?" || token === "=";

/** Most parentheses are told from parameters at a glance, which is far cheaper than an attempt that fails. */
export function mayOpenParameters(s: Scanner): boolean {
  const { token } = s;
  if (s.isName || token === "this") return s.peek(followsParameter);
  return token === ")" || token === "{" || token === "[" || token === "...";
}

const TYPE_PARAMETER_GOES_ON = /\s*(?:[,=]|extends\s)/y;

function mayOpenTypeParameters(s: Scanner): boolean {
  TYPE_PARAMETER_GOES_ON.lastIndex = s.end;
  return s.token === "const" || (s.isName && TYPE_PARAMETER_GOES_ON.test(s.source));
}

function parameter(s: Scanner): void {
  const { start } = s;
  decorators(s);
  modifiers(s);
  if (s.token === "this") s.leaf("this");
  else pattern(s, false);
  s.as("pattern");
  const isOptional = s.eat("?");
  annotation(s);
  initializer(s);
  s.close(isOptional ? "optional_parameter" : "required_parameter", start);
}

export function initializer(s: Scanner): void {
  if (!s.eat("=")) return;
  expression(s);
  s.as("value");
}

/** In an assignment, a pattern may also store in members. */
export function pattern(s: Scanner, assigns: boolean): void {
  const { start } = s;
  if (s.token === "{") return s.list("object_pattern", "{", assigns ? assignedProperty : boundProperty, "}");
  if (s.eat("...")) {
    pattern(s, assigns);
    return s.close("rest_pattern", start);
  }
  if (!s.eat("[")) return assigns ? chain(s) : s.name("identifier");
  // The commas give each item its position.
  do {
    if (s.token !== "," && s.token !== "]") patternWithDefault(s, assigns);
  } while (s.keepIf(","));
  s.expect("]");
  s.close("array_pattern", start);
}

function patternWithDefault(s: Scanner, assigns: boolean): void {
  const { start } = s;
  pattern(s, assigns);
  defaultValue(s, "assignment_pattern", start);
}

function defaultValue(s: Scanner, kind: string, start: number): void {
  if (!s.eat("=")) return;
  s.as("left");
  expression(s);
  s.as("right");
  s.close(kind, start);
}

const assignedProperty = (s: Scanner): void => propertyPattern(s, true);
const boundProperty = (s: Scanner): void => propertyPattern(s, false);

function propertyPattern(s: Scanner, assigns: boolean): void {
  const { start, isName } = s;
  if (s.token === "...") return pattern(s, assigns);
  propertyName(s);
  if (s.eat(":")) {
    s.as("key");
    patternWithDefault(s, assigns);
    s.as("value");
    return s.close("pair_pattern", start);
  }
  if (!isName) s.refuse();
  s.last.type = "shorthand_property_identifier_pattern";
  s.as("");
  defaultValue(s, "object_assignment_pattern", start);
}

export function propertyName(s: Scanner): void {
  const { start, token } = s;
  if (s.isWord) return s.leaf("property_identifier", "name");
  if (token === STRING) return s.leaf("string", "name");
  if (token === NUMBER) return s.leaf("number", "name");
  if (token === PRIVATE_NAME) return s.leaf("private_property_identifier", "name");
  s.expect("[");
  expression(s);
  s.expect("]");
  s.close("computed_property_name", start, "name");
}

const ACCESSIBILITY = new Set(["public", "private", "protected"]);
// prettier-ignore
const MODIFIERS = new Set([...ACCESSIBILITY, "static", "readonly", "override", "abstract", "declare", "accessor", "async", "get", "set"]);

function isModified(s: Scanner): boolean {
  const { token } = s;
  const isKey = s.isWord || token === "[" || token === "*" || token === STRING || token === NUMBER;
  return (isKey || token === PRIVATE_NAME) && !s.startsLine;
}

/** Reads those before a member or a parameter, and says whether one of them is `abstract`. */
export function modifiers(s: Scanner): boolean {
  let isAbstract = false;
  while (s.token !== NAME && MODIFIERS.has(s.token) && s.peek(isModified)) {
    isAbstract ||= s.token === "abstract";
    if (ACCESSIBILITY.has(s.token)) s.leaf("accessibility_modifier");
    else s.keep();
  }
  s.keepIf("*");
  return isAbstract;
}
