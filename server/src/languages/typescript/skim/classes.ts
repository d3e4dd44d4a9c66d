// Classes, their members and decorators.
import { argumentList, chain } from "./expressions";
import { initializer, method, modifiers, propertyName } from "./functions";
import type { Scanner } from "./scanner";
import { block } from "./statements";
import { annotation, dottedName, indexSignature, type, typeArguments, typeParameters } from "./types";

export function decorators(s: Scanner): void {
  while (s.token === "@") {
    const { start } = s;
    s.next();
    const callee = s.start;
    dottedName(s);
    if (s.at("(") || s.at("<")) {
      s.as("function");
      if (s.at("<")) typeArguments(s);
      argumentList(s);
      s.close("call_expression", callee);
    }
    s.close("decorator", start, "decorator");
  }
}

/** `start` is that of its decorators, which have been read. */
export function classOf(s: Scanner, kind: string, start: number): void {
  s.keepIf("abstract");
  if (!s.keepIf("class")) s.refuse();
  const isNamed = s.isName && s.token !== "implements";
  if (isNamed) s.leaf("type_identifier", "name");
  typeParameters(s);
  if (s.token !== "{") heritage(s);
  const body = s.start;
  s.expect("{");
  while (!s.eat("}")) if (!s.eat(";")) member(s);
  s.close("class_body", body, "body");
  s.close(isNamed ? kind : "class", start);
}

function heritage(s: Scanner): void {
  const { start } = s;
  if (s.eat("extends")) {
    const [base, previousEnd] = [s.start, s.previousEnd];
    chain(s);
    // Before a line break, the type arguments were taken for part of the value.
    if (s.last.type === "instantiation_expression") {
      s.rewind(base, previousEnd);
      chain(s, false);
    }
    s.as("value");
    if (s.token === "<") typeArguments(s);
    s.close("extends_clause", start);
  }
  const implemented = s.start;
  if (s.eat("implements")) {
    do type(s);
    while (s.eat(","));
    s.close("implements_clause", implemented);
  }
  s.close("class_heritage", start);
}

const isBlock = ({ token }: Scanner): boolean => token === "{";

function member(s: Scanner): void {
  const decorated = s.start;
  decorators(s);
  const { start } = s;
  if (s.token === "static" && s.peek(isBlock)) {
    s.next();
    block(s, "body");
    return s.close("class_static_block", start);
  }
  const isAbstract = modifiers(s);
  if (!indexSignature(s, start)) {
    propertyName(s);
    if (!s.keepIf("?")) s.eat("!");
    if (s.at("(") || s.at("<")) {
      method(s, start, isAbstract ? "abstract_method_signature" : "method_signature");
      if (s.last.type === "method_definition") return;
    } else {
      annotation(s);
      initializer(s);
      s.close("public_field_definition", decorated);
    }
  }
  s.semicolon();
}
