// Types, and the members of interfaces.
import { Keywords } from "../../../syntax/skimmer";
import { argumentList, template } from "./expressions";
import { mayOpenParameters, modifiers, parameters, propertyName, signature } from "./functions";
import { isNameOnLine, NUMBER, type Scanner, STRING } from "./scanner";

const PREDEFINED = new Keywords(["any", "number", "boolean", "string", "symbol", "unknown", "never", "object"]);

export function annotation(s: Scanner, kind = "type_annotation"): void {
  const { start } = s;
  if (!s.eat(":")) return;
  type(s);
  s.close(kind, start, "type");
}

export function returnAnnotation(s: Scanner): void {
  const { start } = s;
  if (!s.eat(":")) return;
  resultType(s);
  s.close(s.last.type === "asserts" ? "asserts_annotation" : "type_annotation", start, "return_type");
}

const isSubject = (s: Scanner): boolean => isNameOnLine(s) || s.token === "this";
const isPredicate = (s: Scanner): boolean => s.token === "is" && !s.startsLine;

function resultType(s: Scanner): void {
  const { start } = s;
  if (s.token === "asserts" && s.peek(isSubject)) {
    s.next();
    if (!predicate(s)) s.leaf("identifier");
    s.close("asserts", start);
  } else if (!predicate(s)) {
    type(s);
  }
}

function predicate(s: Scanner): boolean {
  const { start } = s;
  if (!s.isWord || !s.peek(isPredicate)) return false;
  s.leaf("identifier", "name");
  s.next();
  type(s);
  s.as("type");
  s.close("type_predicate", start);
  return true;
}

export function typeArguments(s: Scanner): void {
  s.list("type_arguments", "<", type, ">", "type_arguments");
}

export function typeParameters(s: Scanner): void {
  if (s.token === "<") s.list("type_parameters", "<", typeParameter, ">", "type_parameters");
}

function typeParameter(s: Scanner): void {
  const { start } = s;
  while (s.eat("const") || s.eat("in") || (s.token === "out" && s.peek(isNameOnLine) && s.eat("out")));
  s.name("type_identifier", "name");
  introduced(s, "extends", "constraint", "constraint");
  introduced(s, "=", "default_type", "value");
  s.close("type_parameter", start);
}

function introduced(s: Scanner, token: string, kind: string, field: string): void {
  const { start } = s;
  if (!s.eat(token)) return;
  type(s);
  s.close(kind, start, field);
}

const followsPropertyName = ({ token }: Scanner): boolean => token === "?" || token === ":";

export function type(s: Scanner): void {
  const { start } = s;
  unconditionalType(s);
  if (s.token !== "extends" || s.peek(followsPropertyName)) return;
  s.as("left");
  s.next();
  unconditionalType(s);
  s.as("right");
  s.expect("?");
  type(s);
  s.as("consequence");
  s.expect(":");
  type(s);
  s.as("alternative");
  s.close("conditional_type", start);
}

function unconditionalType(s: Scanner): void {
  alternatives(s, "|", "union_type", intersection);
}

function intersection(s: Scanner): void {
  alternatives(s, "&", "intersection_type", prefixedType);
}

function alternatives(s: Scanner, operator: string, kind: string, each: (s: Scanner) => void): void {
  const { start } = s;
  const isLed = s.eat(operator);
  each(s);
  if (!isLed && s.token !== operator) return;
  while (s.eat(operator)) each(s);
  s.close(kind, start);
}

function functionTypeHead(s: Scanner): boolean {
  parameters(s);
  return s.eat("=>");
}

const isNew = ({ token }: Scanner): boolean => token === "new";

function prefixedType(s: Scanner): void {
  const { start, token } = s;
  if (token === "keyof" || token === "readonly") {
    s.next();
    prefixedType(s);
    return s.close(token === "keyof" ? "index_type_query" : "readonly_type", start);
  }
  if (token === "infer") {
    s.next();
    s.name("type_identifier");
    if (s.eat("extends")) unconditionalType(s);
    return s.close("infer_type", start);
  }
  if (token === "abstract" && s.peek(isNew)) s.next();
  const isConstructor = s.eat("new");
  if ((s.at("<") || (s.at("(") && s.peek(mayOpenParameters))) && s.attempt(functionTypeHead)) {
    resultType(s);
    s.as(isConstructor ? "type" : "return_type");
    return s.close(isConstructor ? "constructor_type" : "function_type", start);
  }
  primaryType(s);
  while (!s.startsLine && s.eat("[")) {
    const isArray = s.at("]");
    if (!isArray) type(s);
    s.expect("]");
    s.close(isArray ? "array_type" : "lookup_type", start);
  }
}

function primaryType(s: Scanner): void {
  const { start, token } = s;
  switch (token) {
    case "{":
      return objectType(s, "object_type");
    case "[":
      return s.list("tuple_type", "[", tupleMember, "]");
    case "(":
      s.next();
      type(s);
      s.expect(")");
      return s.close("parenthesized_type", start);
    case "-":
    case STRING:
    case NUMBER:
    case "true":
    case "false":
    case "null":
    case "undefined":
      s.eat("-");
      s.leaf(s.at(STRING) ? "string" : s.at(NUMBER) ? "number" : token);
      return s.close("literal_type", start);
    case "unique":
    case "void":
      s.eat("unique");
      s.next();
      return s.close("predefined_type", start);
    case "this":
      return s.leaf("this_type");
    case "`":
      return template(s, "template_literal_type", type);
    case "typeof":
      return typeQuery(s);
    default:
      return namedType(s);
  }
}

function namedType(s: Scanner): void {
  const { start } = s;
  if (PREDEFINED.at(s.source, start, s.end)) return s.leaf("predefined_type");
  if (s.token === "const") return s.leaf("type_identifier");
  dottedName(s);
  const { last } = s;
  if (last.type === "identifier") last.type = "type_identifier";
  if (!s.at("<") || s.startsLine) return;
  s.as("name");
  typeArguments(s);
  s.close("generic_type", start);
}

function typeQuery(s: Scanner): void {
  const { start } = s;
  s.next();
  const value = s.start;
  dottedName(s);
  if (s.at("<") && !s.startsLine) {
    typeArguments(s);
    s.close("instantiation_expression", value);
  }
  s.close("type_query", start);
}

/** `a.b.c`, where `a` may also be `this` or `import("a")`. */
export function dottedName(s: Scanner): void {
  const { start, token } = s;
  if (token === "import") {
    s.leaf("import", "function");
    argumentList(s);
    s.close("call_expression", start);
  } else if (token === "this") s.leaf("this");
  else s.name("identifier");
  while (s.eat(".")) {
    s.as("object");
    s.word("property_identifier", "property");
    s.close("member_expression", start);
  }
}

const LABEL = /\s*\??\s*:/y;

function tupleMember(s: Scanner): void {
  const { start } = s;
  const isRest = s.eat("...");
  LABEL.lastIndex = s.end;
  if (s.isWord && LABEL.test(s.source)) {
    s.next();
    s.eat("?");
    annotation(s);
    return s.close("required_parameter", start);
  }
  type(s);
  if (isRest) s.close("rest_type", start);
  else if (s.eat("?")) s.close("optional_type", start);
}

export function objectType(s: Scanner, kind: string): void {
  const { start } = s;
  s.expect("{");
  while (!s.eat("}")) {
    typeMember(s);
    if (!s.eat(",")) s.semicolon();
  }
  s.close(kind, start);
}

const opensSignature = ({ token }: Scanner): boolean => token === "(" || token === "<";

function typeMember(s: Scanner): void {
  const { start } = s;
  if (opensSignature(s) || (s.token === "new" && s.peek(opensSignature))) {
    const isConstructor = s.keepIf("new");
    signature(s);
    return s.close(isConstructor ? "construct_signature" : "call_signature", start);
  }
  if (!s.keepIf("-")) s.keepIf("+");
  modifiers(s);
  if (indexSignature(s, start)) return;
  propertyName(s);
  s.keepIf("?");
  if (opensSignature(s)) {
    signature(s);
    return s.close("method_signature", start);
  }
  annotation(s);
  s.close("property_signature", start);
}

const followsIndex = ({ token }: Scanner): boolean => token === ":" || token === "in";
const isIndex = (s: Scanner): boolean => s.isName && s.peek(followsIndex);

/** False, with nothing read, when this is not one. */
export function indexSignature(s: Scanner, start: number): boolean {
  if (s.token !== "[" || !s.peek(isIndex)) return false;
  s.keep();
  const clause = s.start;
  s.leaf("identifier", "name");
  const isMapped = s.at("in");
  s.next();
  type(s);
  s.as(isMapped ? "type" : "index_type");
  if (s.eat("as")) type(s);
  if (isMapped) s.close("mapped_type_clause", clause);
  s.expect("]");
  const isSigned = s.eat("-") || s.eat("+");
  s.eat("?");
  annotation(s, isSigned ? "omitting_type_annotation" : "type_annotation");
  s.close("index_signature", start);
  return true;
}
