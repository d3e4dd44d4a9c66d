// Imports and exports.
import { declaration } from "./declarations";
import { chain, expression } from "./expressions";
import { type Scanner, STRING } from "./scanner";
import { dottedName } from "./types";

const followsTypeKeyword = (s: Scanner): boolean =>
  s.token === "{" || s.token === "*" || (s.isName && s.token !== "from");
const isStar = ({ token }: Scanner): boolean => token === "*";
const isEquals = ({ token }: Scanner): boolean => token === "=";

export function importStatement(s: Scanner): void {
  const { start } = s;
  s.next();
  if (s.token === "type" && s.peek(followsTypeKeyword)) s.keep();
  if (s.isName && s.text === "defer" && s.peek(isStar)) s.next();
  if (s.isName && s.peek(isEquals)) return importAssignment(s, start);
  if (s.token !== STRING) {
    const clause = s.start;
    do {
      if (s.at("{")) s.list("named_imports", "{", importSpecifier, "}");
      else if (s.at("*")) wholeModule(s, "namespace_import");
      else s.name("identifier");
    } while (s.eat(","));
    s.close("import_clause", clause);
    s.expect("from");
  }
  source(s);
  s.semicolon();
  s.close("import_statement", start);
}

/** `import a = require("a")` or `import a = b.c`. */
function importAssignment(s: Scanner, start: number): void {
  const clause = s.start;
  s.leaf("identifier");
  s.next();
  const isRequired = s.text === "require";
  if (isRequired) {
    s.next();
    s.expect("(");
    source(s);
    s.expect(")");
    s.close("import_require_clause", clause);
  } else {
    dottedName(s);
  }
  s.semicolon();
  s.close(isRequired ? "import_statement" : "import_alias", start);
}

function source(s: Scanner): void {
  if (s.token !== STRING) s.refuse();
  s.leaf("string", "source");
  const { start } = s;
  if (s.startsLine || !(s.eat("with") || s.eat("assert"))) return;
  chain(s);
  s.close("import_attribute", start);
}

function exportedName(s: Scanner, field = ""): void {
  if (s.token === STRING) s.leaf("string", field);
  else s.word("identifier", field);
}

function wholeModule(s: Scanner, kind: string): void {
  const { start } = s;
  s.next();
  s.expect("as");
  exportedName(s);
  s.close(kind, start);
}

const isSpecified = (s: Scanner): boolean => s.isWord && s.token !== "as";

function specifier(s: Scanner, kind: string): void {
  const { start } = s;
  if (s.token === "type" && s.peek(isSpecified)) s.keep();
  exportedName(s, "name");
  if (s.eat("as")) exportedName(s, "alias");
  s.close(kind, start);
}

const importSpecifier = (s: Scanner): void => specifier(s, "import_specifier");
const exportSpecifier = (s: Scanner): void => specifier(s, "export_specifier");
const isExportList = ({ token }: Scanner): boolean => token === "{" || token === "*";
const isAs = ({ token }: Scanner): boolean => token === "as";

/** `start` is that of its decorators, which have been read. */
export function exportStatement(s: Scanner, start: number): void {
  s.next();
  if (s.token === "type" && s.peek(isExportList)) s.keep();
  if (isExportList(s)) {
    if (s.token === "{") s.list("export_clause", "{", exportSpecifier, "}");
    else if (s.peek(isAs)) wholeModule(s, "namespace_export");
    else s.next();
    if (s.eat("from")) source(s);
    s.semicolon();
  } else if (s.eat("as")) {
    s.expect("namespace");
    s.name("identifier");
    s.semicolon();
  } else {
    const takesValue = s.keepIf("default") || s.keepIf("=");
    if (!takesValue && s.at("import")) {
      importStatement(s);
      s.as("declaration");
    } else if (declaration(s)) {
      s.as(s.last.get("name") || !takesValue ? "declaration" : "value");
    } else {
      if (!takesValue) s.refuse();
      expression(s);
      s.as("value");
      s.semicolon();
    }
  }
  s.close("export_statement", start);
}
