// Java's statements, and the locals that they declare.
import { Use } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import { construct, content, type Expression, UNKNOWN } from "../../syntax/expressions";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { pathOr } from "../jvm/texts";
import { elementOf, type JvmWalk } from "../jvm/walk";
import { isTypeDeclaration, typeDeclaration } from "./classes";
import { argumentsOf, expression } from "./expressions";
import { typeOf, withDimensions } from "./types";

/** `holder` has the name, and `written` is the type, which may be `var`. */
function local(w: JvmWalk, written: SyntaxNode | undefined, holder: SyntaxNode, valueOf = content): void {
  const declared = written?.text === "var" ? undefined : withDimensions(typeOf(w, written), holder.get("dimensions"));
  const value = expression(w, holder.get("value"), declared);
  w.declare(holder.get("name")?.text ?? "", pathOr(w, holder.get("value")?.text, declared ?? valueOf(value)));
}

/** What a pattern binds stays in scope after it, since `if (!(a instanceof B b)) return;` lets it. */
export function declarePattern(w: JvmWalk, node: SyntaxNode): void {
  if (node.type === "instanceof_expression") return local(w, node.get("right"), node);
  if (node.type === "type_pattern" || node.type === "record_pattern_component") {
    const type: Expression = node.firstNamed?.text === "var" ? UNKNOWN : typeOf(w, node.firstNamed);
    return w.declare(node.lastNamed?.text ?? "", type);
  }
  for (const part of node.namedChildren) {
    if (node.type === "record_pattern" && part.type !== "record_pattern_body") typeOf(w, part);
    else declarePattern(w, part);
  }
}

/** `this(…)` or `super(…)`. */
function constructorCall(w: JvmWalk, node: SyntaxNode): void {
  const [keyword, context] = [node.get("constructor"), w.enclosing];
  if (!keyword || !context) return;
  expression(w, node.get("object"));
  const type = keyword.type === "this" ? w.definition(context.type) : context.base;
  w.refer(
    Use.Call,
    type,
    keyword,
    argumentsOf(w, node.get("arguments"), (plain) => construct(type, plain)),
  );
}

const SCOPED = /^(block|constructor_body|switch_block|switch_rule|catch_clause|(for|try_with_resources)_statement)$/;

function children(w: JvmWalk, node: SyntaxNode): void {
  for (const child of node.children) if (child.named) expression(w, child);
}

export function statement(w: JvmWalk, node: SyntaxNode): void {
  switch (node.type) {
    case "local_variable_declaration":
      for (const declarator of node.all("declarator")) local(w, node.get("type"), declarator);
      return;
    case "resource":
      return node.get("name") ? local(w, node.get("type"), node) : children(w, node);
    case "catch_formal_parameter":
      return local(w, node.find("catch_type"), node);
    case "enhanced_for_statement":
      return w.block(() => {
        local(w, node.get("type"), node, elementOf);
        expression(w, node.get("body"));
      });
    case "pattern":
      return declarePattern(w, node);
    case "explicit_constructor_invocation":
      return constructorCall(w, node);
    case "return_statement":
      for (const value of node.namedChildren) expression(w, value, w.expectedResult);
      return;
    case "labeled_statement":
      return void expression(w, node.lastNamed);
    case "break_statement":
    case "continue_statement":
      return;
    case ERROR:
      return w.broken(node, (part) => expression(w, part), methodKey);
    default:
      if (isTypeDeclaration(node)) return typeDeclaration(w, node);
      return SCOPED.test(node.type) ? w.block(() => children(w, node)) : children(w, node);
  }
}
