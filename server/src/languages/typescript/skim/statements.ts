// Statements, and the file that they make up.
import { END } from "../../../syntax/skimmer";
import type { SyntaxTree } from "../../../syntax/tree";
import { declaration, variables } from "./declarations";
import { chain, expressions, parenthesized } from "./expressions";
import { pattern } from "./functions";
import { exportStatement, importStatement } from "./modules";
import { isNameOnLine, NAME, Scanner } from "./scanner";
import { annotation } from "./types";

export function skimTree(text: string, extension: string): SyntaxTree | undefined {
  const isTyped = extension.endsWith("ts") || extension === ".tsx";
  return new Scanner(text, isTyped, !extension.endsWith("ts")).tree((s) => {
    if (s.token === "#!") s.leaf("hash_bang_line");
    while (!s.at(END)) statement(s);
    s.close("program", 0);
  });
}

export function block(s: Scanner, field = ""): void {
  const { start } = s;
  s.expect("{");
  while (!s.eat("}")) statement(s);
  s.close("statement_block", start, field);
}

const isImportAsValue = ({ token }: Scanner): boolean => token === "(" || token === ".";

function statement(s: Scanner): void {
  const { start, token } = s;
  if (s.token === NAME || !keywordStatement(s, start, token)) {
    expressions(s);
    if (s.last.type === "identifier" && s.eat(":")) {
      s.last.type = "statement_identifier";
      body(s);
      return s.close("labeled_statement", start);
    }
    s.semicolon();
    s.close("expression_statement", start);
  }
}

function body(s: Scanner, field = "body"): void {
  statement(s);
  s.as(field);
}

/** False, with nothing read, when the statement is an expression. */
function keywordStatement(s: Scanner, start: number, token: string): boolean {
  switch (token) {
    case "{":
      block(s);
      break;
    case ";":
      s.leaf("empty_statement");
      break;
    case "import":
      if (s.peek(isImportAsValue)) return false;
      importStatement(s);
      break;
    case "export":
      exportStatement(s, start);
      break;
    case "if":
      ifStatement(s, start);
      break;
    case "return":
    case "throw":
      s.next();
      if (!s.endsStatement) expressions(s);
      s.semicolon();
      s.close(token === "return" ? "return_statement" : "throw_statement", start);
      break;
    case "break":
    case "continue":
    case "debugger":
      s.next();
      if (isNameOnLine(s)) s.next();
      s.semicolon();
      s.close(
        token === "break" ? "break_statement" : token === "continue" ? "continue_statement" : "debugger_statement",
        start,
      );
      break;
    case "for":
      forStatement(s, start);
      break;
    case "while":
      s.next();
      parenthesized(s, "condition");
      body(s);
      s.close("while_statement", start);
      break;
    case "do":
      s.next();
      body(s);
      s.expect("while");
      parenthesized(s, "condition");
      s.eat(";");
      s.close("do_statement", start);
      break;
    case "try":
      tryStatement(s, start);
      break;
    case "switch":
      switchStatement(s, start);
      break;
    default:
      return declaration(s);
  }
  return true;
}

function ifStatement(s: Scanner, start: number): void {
  s.next();
  parenthesized(s, "condition");
  body(s, "consequence");
  const alternative = s.start;
  if (s.eat("else")) {
    statement(s);
    s.close("else_clause", alternative, "alternative");
  }
  s.close("if_statement", start);
}

function loopVariable(s: Scanner): boolean {
  const isDeclared = s.token === "const" || s.token === "let" || s.token === "var";
  if (isDeclared) s.keep("kind");
  if (isDeclared || s.token === "[" || s.token === "{") pattern(s, !isDeclared);
  else if (s.token !== ";") chain(s);
  if (s.token !== "of" && s.token !== "in") return false;
  s.as("left");
  s.keep("operator");
  return true;
}

function forStatement(s: Scanner, start: number): void {
  s.next();
  s.keepIf("await");
  s.expect("(");
  const isOverCollection = s.attempt(loopVariable);
  if (isOverCollection) {
    expressions(s);
    s.as("right");
  } else {
    if (s.at("const") || s.at("let") || s.at("var")) variables(s);
    else optionalExpressions(s, ";");
    optionalExpressions(s, ";");
    if (!s.at(")")) expressions(s);
  }
  s.expect(")");
  body(s);
  s.close(isOverCollection ? "for_in_statement" : "for_statement", start);
}

function optionalExpressions(s: Scanner, closing: string): void {
  if (s.token !== closing) expressions(s);
  s.expect(closing);
}

function tryStatement(s: Scanner, start: number): void {
  s.next();
  block(s, "body");
  const handler = s.start;
  if (s.eat("catch")) {
    if (s.eat("(")) {
      pattern(s, false);
      s.as("parameter");
      annotation(s);
      s.expect(")");
    }
    block(s, "body");
    s.close("catch_clause", handler, "handler");
  }
  const finalizer = s.start;
  if (s.eat("finally")) {
    block(s, "body");
    s.close("finally_clause", finalizer, "finalizer");
  }
  s.close("try_statement", start);
}

function switchStatement(s: Scanner, start: number): void {
  s.next();
  parenthesized(s, "value");
  const cases = s.start;
  s.expect("{");
  while (!s.eat("}")) {
    const label = s.start;
    const isDefault = s.eat("default");
    if (!isDefault) s.expect("case");
    optionalExpressions(s, ":");
    while (s.token !== "case" && s.token !== "default" && s.token !== "}") body(s);
    s.close(isDefault ? "switch_default" : "switch_case", label);
  }
  s.close("switch_body", cases, "body");
  s.close("switch_statement", start);
}
