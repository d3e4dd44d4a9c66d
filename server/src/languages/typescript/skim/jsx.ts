// JSX elements. Their text and closing tags name nothing, so they are left out.
import { item } from "./expressions";
import type { Scanner } from "./scanner";
import { typeArguments } from "./types";

const NAME = /[\w$:-]+/y;
const TEXT = /[^<{>}]*/y;
const CLOSING_TAG = /<\s*\/[\s\w$:.-]*>/y;
const QUOTED_VALUE = /\s*(?:"[^"]*"|'[^']*')/y;

export function element(s: Scanner, isChild = false): void {
  const { start } = s;
  s.next();
  if (s.token !== ">") tag(s);
  const closesItself = s.eat("/");
  if (s.token !== ">") s.refuse();
  if (closesItself) {
    pass(s, isChild);
    return s.close("jsx_self_closing_element", start);
  }
  pass(s, true);
  s.close("jsx_opening_element", start, "open_tag");
  for (;;) {
    CLOSING_TAG.lastIndex = s.start;
    if (CLOSING_TAG.test(s.source)) break;
    if (s.at("<")) element(s, true);
    else embedded(s, true);
  }
  s.end = CLOSING_TAG.lastIndex;
  pass(s, isChild);
  s.close("jsx_element", start);
}

/** Leaves the current token. Among an element's children, text follows it, which must not be scanned as code. */
function pass(s: Scanner, isChild: boolean): void {
  if (!isChild) return s.next();
  s.previousEnd = s.end;
  s.start = s.endOf(TEXT, s.end);
  s.end = s.start + 1;
  s.token = s.source[s.start] === "<" ? "<" : s.source[s.start] === "{" ? "{" : s.refuse();
}

function name(s: Scanner, kind: string): void {
  s.end = s.endOf(NAME, s.start);
  s.leaf(kind);
}

function tag(s: Scanner): void {
  const { start } = s;
  name(s, "identifier");
  while (s.eat(".")) {
    s.as("object");
    s.word("property_identifier", "property");
    s.close("member_expression", start);
  }
  s.as("name");
  if (s.token === "<") typeArguments(s);
  while (s.token !== ">" && s.token !== "/") {
    if (s.token === "{") embedded(s, false);
    else attribute(s);
    s.as("attribute");
  }
}

function attribute(s: Scanner): void {
  const { start } = s;
  name(s, "property_identifier");
  if (s.token === "=") {
    // Unlike other strings, these have no escapes and may span lines.
    QUOTED_VALUE.lastIndex = s.end;
    const isQuoted = QUOTED_VALUE.test(s.source);
    if (isQuoted) s.end = QUOTED_VALUE.lastIndex;
    s.next();
    if (!isQuoted) embedded(s, false);
  }
  s.close("jsx_attribute", start);
}

function embedded(s: Scanner, isChild: boolean): void {
  const { start } = s;
  s.expect("{");
  if (!s.at("}")) item(s);
  if (!s.at("}")) s.refuse();
  pass(s, isChild);
  s.close("jsx_expression", start);
}
