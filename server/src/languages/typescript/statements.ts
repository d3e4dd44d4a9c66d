// Statements inside functions and blocks, where every declaration is a local.
import { Flag, Use } from "../../facts/facts";
import { content, NOTHING, UNKNOWN } from "../../syntax/expressions";
import { Scope } from "../../syntax/scope";
import { isNamedLikePath } from "../../syntax/text";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { localClass } from "./classes";
import { expression, use } from "./expressions";
import { bindLocals, bindPattern, closureOf } from "./functions";
import { aliasedModule, importedModule } from "./imports";
import { assume, narrowed, proofsOf } from "./narrowing";
import { withText } from "./texts";
import { typeDeclaration, typeOf } from "./types";
import { awaited, elementOf, STRING, type Walk } from "./walk";

const LEAVES = new Set(["return_statement", "throw_statement", "continue_statement", "break_statement"]);

function leaves(node: SyntaxNode | undefined): boolean {
  return node !== undefined && (LEAVES.has(node.type) || (node.type === "statement_block" && leaves(node.lastNamed)));
}

/** Visits the children of `block` in the current scope. */
export function statements(w: Walk, block: SyntaxNode): void {
  const { scope } = w;
  for (const node of block.children) {
    if (!node.named) continue;
    statement(w, node, scope);
    const condition =
      node.type === "if_statement" && leaves(node.get("consequence")) ? node.get("condition") : undefined;
    const proofs = condition ? proofsOf(w, condition, false) : [];
    if (proofs.length === 0) continue;
    w.scope = new Scope(w.scope, scope.container);
    assume(w, proofs);
  }
  w.scope = scope;
}

/** `home` is where declarations go: the block's own scope, which code before them sees too. */
export function statement(w: Walk, node: SyntaxNode, home = w.scope): void {
  switch (node.type) {
    case "expression_statement":
      if (node.firstNamed && !importedModule(w, node.firstNamed)) expression(w, node.firstNamed);
      return;
    case "lexical_declaration":
    case "variable_declaration":
    case "using_declaration":
      for (const declarator of node.namedChildren)
        localVariable(w, declarator, node.type === "variable_declaration" ? w.functionScope : home);
      return;
    case "return_statement":
      if (node.firstNamed) w.returned.push(expression(w, node.firstNamed, w.expectedResult));
      return;
    case "function_declaration":
    case "generator_function_declaration":
      home.declare(node.get("name")?.text ?? "", closureOf(w, node));
      return;
    case "class_declaration":
    case "abstract_class_declaration":
      home.declare(node.get("name")?.text ?? "", localClass(w, node), { type: true });
      return;
    case "interface_declaration":
    case "type_alias_declaration": {
      const draft = typeDeclaration(w, node, Flag.Local);
      if (draft) home.declare(draft.name, w.definition(draft), { type: true });
      return;
    }
    case "enum_declaration":
    case "function_signature":
      home.declare(node.get("name")?.text ?? "", undefined, { type: true });
      return;
    case "if_statement": {
      const condition = node.get("condition");
      const consequence = node.get("consequence");
      const alternative = node.get("alternative");
      if (!condition) return;
      expression(w, condition);
      if (consequence) narrowed(w, condition, true, () => statement(w, consequence));
      if (alternative) narrowed(w, condition, false, () => statement(w, alternative));
      return;
    }
    case "for_in_statement":
      return w.block(() => forEach(w, node));
    case "catch_clause":
      return w.block(() => {
        const caught = node.get("parameter");
        const body = node.get("body");
        if (caught) bindLocals(w, caught, UNKNOWN);
        if (body) statements(w, body);
      });
    case "switch_case":
    case "switch_default":
      return statements(w, node);
    case ERROR:
      return broken(w, node);
    default:
      if (/_(statement|block|clause|body)$/.test(node.type)) w.block(() => statements(w, node));
      else expression(w, node);
  }
}

function forEach(w: Walk, node: SyntaxNode): void {
  const left = node.get("left");
  const right = node.get("right");
  const body = node.get("body");
  const collection = right ? expression(w, right) : UNKNOWN;
  const item = node.find("in") ? STRING : content(elementOf(collection));
  w.block(() => {
    if (left && node.get("kind")) bindLocals(w, left, node.find("await") ? awaited(item) : item);
    else if (left) use(w, left, Use.Write);
    if (body) statement(w, body);
  });
}

function localVariable(w: Walk, declarator: SyntaxNode, home: Scope): void {
  const pattern = declarator.get("name");
  const annotation = declarator.get("type");
  const initial = declarator.get("value");
  if (!pattern) return void expression(w, declarator);
  const module = initial && aliasedModule(w, initial, pattern);
  if (module)
    return bindPattern(
      w,
      pattern,
      module,
      (name, value) => home.declare(name.text, value, { alias: true }),
      Use.Import,
    );
  const written = annotation && typeOf(w, annotation);
  // `let url: string;` is what the set-up assigns to it.
  const declared = written === STRING && !initial && isNamedLikePath(pattern.text) ? undefined : written;
  const value = initial ? expression(w, initial, declared) : NOTHING;
  const open = !declared && declarator.parent?.get("kind")?.type !== "const";
  bindPattern(w, pattern, withText(declared, value), (name, held) => {
    home.declare(name.text, held === NOTHING ? undefined : held, { open });
  });
  if (initial) for (const hooks of w.hooks) hooks.variable?.(pattern, initial);
}

/** The parser keeps the parts that it understood. Any name between them may be a call. */
export function broken(w: Walk, node: SyntaxNode): void {
  for (const child of node.children) {
    if (child.type.endsWith("identifier") && child.children.length === 0) w.guess(child.text, child);
    else if (child.named) statement(w, child);
  }
}
