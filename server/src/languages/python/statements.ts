// Visits statements.
import { Entry, Flag, Kind, ReferenceFlag, Use } from "../../facts/facts";
import { content, type Expression, member, NOTHING, resultOf, UNKNOWN } from "../../syntax/expressions";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { assignment, bindName, bindTarget, typeAlias } from "./assignments";
import { classDefinition } from "./classes";
import { expression } from "./expressions";
import { functionDefinition } from "./functions";
import { importModules, importNames } from "./imports";
import { assume, type Proof, proofsOf } from "./narrowing";
import { instanceOfAny, mention, typeOf } from "./types";
import { awaited, bare, elementOf, Frame, isDocstring, lastName, type Walk } from "./walk";

const MAIN_GUARD = /^(__name__\s*==\s*["']__main__["']|["']__main__["']\s*==\s*__name__)$/;
const LEAVES = new Set(["return_statement", "raise_statement", "continue_statement", "break_statement"]);
const IMPORTS = new Set(["import_statement", "import_from_statement", "future_import_statement"]);
const CHOICES = new Set(["if_statement", "try_statement"]);

export function statements(w: Walk, block: SyntaxNode | undefined): void {
  for (const child of block?.children ?? []) if (child.named) statement(w, child);
}

/** Code that may not run: what it assigns is certain only inside it. */
function branch(w: Walk, block: SyntaxNode | undefined, proofs: readonly Proof[] = [], enter?: () => void): void {
  const { frame } = w;
  if (frame) frame.branchDepth++;
  w.block(() => {
    assume(w, proofs);
    enter?.();
    statements(w, block);
  });
  if (frame) frame.branchDepth--;
}

function statement(w: Walk, node: SyntaxNode): void {
  if (!w.frame && (IMPORTS.has(node.type) || (CHOICES.has(node.type) && onlyChoosesImports(node)))) w.ignore(node);
  switch (node.type) {
    case "expression_statement":
      if (isDocstring(node)) return node.mark ? undefined : w.ignore(node);
      for (const child of node.children) {
        if (child.type.endsWith("assignment")) assignment(w, child, node);
        else if (child.named) expression(w, child);
      }
      return;
    case "import_statement":
      return importModules(w, node);
    case "import_from_statement":
      return importNames(w, node);
    case "future_import_statement":
      return;
    case "nonlocal_statement":
      for (const name of node.namedChildren) w.frame?.nonlocals.add(name.text);
      return;
    case "global_statement":
      for (const name of node.namedChildren) w.frame?.globals.add(name.text);
      return;
    case "decorated_definition":
    case "function_definition":
    case "class_definition": {
      const definition = node.get("definition") ?? node;
      if (!definition.get("name")) return broken(w, node);
      return (definition.type === "class_definition" ? classDefinition : functionDefinition)(w, definition, node);
    }
    case "type_alias_statement":
      return typeAlias(w, node);
    case "return_statement": {
      const value = node.firstNamed ? expression(w, node.firstNamed) : NOTHING;
      w.frame?.returned.push(value);
      return;
    }
    case "assert_statement":
      expression(w, node);
      return node.firstNamed && assume(w, proofsOf(w, node.firstNamed, true));
    case "if_statement":
      return conditional(w, node);
    case "for_statement":
    case "while_statement":
      return loop(w, node);
    case "try_statement":
      return attempt(w, node);
    case "with_statement":
      return withContext(w, node);
    case "match_statement":
      return match(w, node);
    case "block":
      return statements(w, node);
    case ERROR:
      return broken(w, node);
    default:
      expression(w, node);
  }
}

/** A part that did not parse: any name in it may be a call. */
export function broken(w: Walk, node: SyntaxNode): void {
  for (const child of node.children) {
    if (child.type === "identifier") w.guess(child.text, child);
    else if (child.named) statement(w, child);
  }
}

function onlyChoosesImports(node: SyntaxNode): boolean {
  const isImport = (each: SyntaxNode): boolean =>
    IMPORTS.has(each.type) || each.type === "pass_statement" || (CHOICES.has(each.type) && onlyChoosesImports(each));
  return node.children.every((child) =>
    child.type === "block"
      ? child.namedChildren.every(isImport)
      : !child.type.endsWith("_clause") || onlyChoosesImports(child),
  );
}

/** Importing the file does not run it, so its calls belong to a definition that nothing uses. */
function mainBlock(w: Walk, node: SyntaxNode): void {
  if (!node.get("alternative")) w.ignore(node);
  const draft = w.define({
    name: "__main__",
    kind: Kind.Value,
    at: node.get("condition")!,
    flags: Flag.Exported,
  });
  draft.entry = Entry.Program;
  w.within(draft, () =>
    w.closure(() =>
      w.using({ namespace: undefined, frame: new Frame(w.scope, new Set()) }, () =>
        statements(w, node.get("consequence")),
      ),
    ),
  );
}

function conditional(w: Walk, node: SyntaxNode): void {
  const refuted: Proof[] = [];
  let hasLeft = true;
  for (const clause of [node, ...node.all("alternative")]) {
    const [condition, block] = [clause.get("condition"), clause.get("consequence") ?? clause.get("body")];
    if (clause === node && w.namespace === w.module && MAIN_GUARD.test(condition?.text ?? "")) {
      mainBlock(w, node);
      continue;
    }
    // A `:=` in the first condition always runs.
    if (condition && clause === node) expression(w, condition);
    else if (condition) branch(w, undefined, refuted, () => expression(w, condition));
    const onlyChecksTypes = w.onlyChecksTypes || lastName(w.qualified(condition)) === "TYPE_CHECKING";
    const proofs = condition ? [...refuted, ...proofsOf(w, condition, true)] : refuted;
    w.using({ onlyChecksTypes }, () => branch(w, block, proofs));
    if (condition) refuted.push(...proofsOf(w, condition, false));
    if (condition) hasLeft &&= LEAVES.has(block?.lastNamed?.type ?? "");
  }
  if (hasLeft) assume(w, refuted);
}

function loop(w: Walk, node: SyntaxNode): void {
  const [target, source, condition] = [node.get("left"), node.get("right"), node.get("condition")];
  const collection = source ? expression(w, source) : UNKNOWN;
  if (condition) expression(w, condition);
  const proofs = condition ? proofsOf(w, condition, true) : [];
  branch(w, node.get("body"), proofs, () => target && bindTarget(w, target, elementOf(collection)));
  branch(w, node.get("alternative")?.get("body"));
}

/** Code that expects a name to be missing, or a call not to fit, is not broken when that happens. */
function expecting(w: Walk, errors: string, visit: () => void): void {
  const isMissing = /\b(Import|ModuleNotFound|Attribute|Name)Error\b/.test(errors);
  const referenceFlags = w.referenceFlags | (isMissing ? ReferenceFlag.Uncertain : ReferenceFlag.None);
  w.using({ referenceFlags, expectsMisfit: w.expectsMisfit || /\bTypeError\b/.test(errors) }, visit);
}

function attempt(w: Walk, node: SyntaxNode): void {
  const clauses = node.children.filter(({ type }) => type.endsWith("_clause"));
  const body = node.get("body");
  // A handler around real work is there for other reasons, and the calls in it are as sure as any.
  const isProbe = body?.namedChildren.every(({ type }) => IMPORTS.has(type)) ?? false;
  expecting(w, isProbe ? clauses.map((clause) => clause.get("value")?.text).join() : "", () => branch(w, body));
  for (const clause of clauses) {
    branch(w, clause.find("block"), [], () => {
      for (const caught of clause.all("value")) {
        const name = caught.get("alias")?.firstNamed;
        const error = instanceOfAny(w, name ? caught.firstNamed! : caught);
        if (name) bindTarget(w, name, error);
      }
    });
  }
}

function withContext(w: Walk, node: SyntaxNode): void {
  let errors = "";
  for (const item of node.find("with_clause")?.namedChildren ?? []) {
    const written = bare(item.get("value") ?? item);
    const target = written.type === "as_pattern" ? written.get("alias")?.firstNamed : undefined;
    const source = target ? written.firstNamed! : written;
    const manager = expression(w, source);
    const entered = node.find("async") ? awaited(resultOf(manager, "__aenter__")) : resultOf(manager, "__enter__");
    if (target) bindTarget(w, target, entered);
    if (/raises|suppress/i.test(source.get("function")?.text ?? "")) errors += source.text;
  }
  expecting(w, errors, () => statements(w, node.get("body")));
}

function match(w: Walk, node: SyntaxNode): void {
  const subjects = node.all("subject");
  const values = subjects.map((subject) => expression(w, subject));
  for (const clause of node.get("body")?.namedChildren ?? []) {
    branch(w, clause.get("consequence"), [], () => {
      const patterns = clause.children.filter(({ type }) => type === "case_pattern");
      const isWhole = subjects.length === 1 && patterns.length === 1;
      for (const each of patterns) {
        const matched = pattern(w, each, isWhole ? values[0]! : UNKNOWN);
        if (isWhole && matched !== values[0] && subjects[0]!.type === "identifier")
          assume(w, [[subjects[0]!.text, matched]]);
      }
      const guard = clause.get("guard");
      if (guard) expression(w, guard);
    });
    if (clause.type === ERROR) broken(w, clause);
  }
}

/** Binds the names in a pattern, and returns what `value` is known to be once it has matched. */
function pattern(w: Walk, node: SyntaxNode, value: Expression): Expression {
  const [first, ...rest] = node.namedChildren;
  if (node.type === "identifier" || (node.type === "dotted_name" && rest.length === 0)) bindName(w, node, value);
  else if (node.type === "dotted_name") mention(w, node, Use.Value);
  else if (node.type === "class_pattern" && first) {
    const matched = typeOf(w, first);
    for (const each of rest) pattern(w, each, each.firstNamed?.type === "keyword_pattern" ? matched : UNKNOWN);
    return matched;
  } else if (node.type === "keyword_pattern" && first) {
    for (const each of rest) pattern(w, each, content(member(value, first.text)));
  } else if ((node.type === "case_pattern" || node.type === "as_pattern") && first) {
    const matched = pattern(w, first, value);
    for (const name of rest) pattern(w, name, matched);
    return matched;
  } else if (node.type !== "string") for (const each of node.namedChildren) pattern(w, each, UNKNOWN);
  return value;
}
