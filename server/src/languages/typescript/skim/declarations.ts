// The statements that declare a name.
import { classOf, decorators } from "./classes";
import { atAsyncFunction } from "./expressions";
import { functionOf, initializer, pattern, propertyName } from "./functions";
import { exportStatement } from "./modules";
import { isNameOnLine, type Scanner, STRING } from "./scanner";
import { block } from "./statements";
import { annotation, dottedName, objectType, type, typeParameters } from "./types";

const isBinding = (s: Scanner): boolean => s.isName || s.token === "[" || s.token === "{";
const isWordOnLine = (s: Scanner): boolean => s.isWord && !s.startsLine;
const isClass = (s: Scanner): boolean => s.token === "class" && !s.startsLine;
const isUsing = (s: Scanner): boolean => s.token === "using" && s.peek(isNameOnLine);
const isEnum = ({ token }: Scanner): boolean => token === "enum";
const isModuleName = (s: Scanner): boolean => isNameOnLine(s) || s.token === STRING;

/** False, with nothing read, when this is not one. */
export function declaration(s: Scanner): boolean {
  const { start, token } = s;
  if (token === "const" ? !s.peek(isEnum) : token === "var" || (token === "let" && s.peek(isBinding))) {
    variables(s);
  } else if (token === "await" ? s.peek(isUsing) : isUsing(s)) {
    s.eat("await");
    variables(s);
  } else if (token === "function" || atAsyncFunction(s)) {
    functionOf(s, true);
  } else if (token === "class" || token === "@" || (token === "abstract" && s.peek(isClass))) {
    decorators(s);
    if (s.at("export")) exportStatement(s, start);
    else classOf(s, "class_declaration", start);
  } else if (token === "const" || token === "enum") {
    s.eat("const");
    s.next();
    s.name("identifier", "name");
    s.list("enum_body", "{", enumMember, "}", "body");
    s.close("enum_declaration", start);
  } else if ((token === "type" || token === "interface") && s.peek(isNameOnLine)) {
    typeDeclaration(s);
  } else if ((token === "namespace" || token === "module") && s.peek(isModuleName)) {
    s.next();
    if (s.at(STRING)) s.leaf("string");
    else dottedName(s);
    s.as("name");
    if (s.at("{")) block(s, "body");
    s.close(token === "module" ? token : "internal_module", start);
  } else if (token === "declare" && s.peek(isWordOnLine)) {
    s.next();
    if (s.keepIf("global")) block(s);
    else if (!declaration(s)) s.refuse();
    s.close("ambient_declaration", start);
  } else {
    return false;
  }
  return true;
}

export function variables(s: Scanner): void {
  const { start, token } = s;
  s.keep(token === "var" ? "" : "kind");
  do {
    const declarator = s.start;
    pattern(s, false);
    s.as("name");
    if (!s.startsLine) s.eat("!");
    annotation(s);
    initializer(s);
    s.close("variable_declarator", declarator);
  } while (s.eat(","));
  s.semicolon();
  s.close(token === "var" ? "variable_declaration" : "lexical_declaration", start);
}

function enumMember(s: Scanner): void {
  const { start } = s;
  propertyName(s);
  initializer(s);
  s.close("enum_assignment", start);
}

function typeDeclaration(s: Scanner): void {
  const { start, token } = s;
  s.next();
  s.leaf("type_identifier", "name");
  typeParameters(s);
  if (token === "type") {
    s.expect("=");
    type(s);
    s.as("value");
    s.semicolon();
    return s.close("type_alias_declaration", start);
  }
  const bases = s.start;
  if (s.eat("extends")) {
    do type(s);
    while (s.eat(","));
    s.close("extends_type_clause", bases);
  }
  objectType(s, "interface_body");
  s.as("body");
  s.close("interface_declaration", start);
}
