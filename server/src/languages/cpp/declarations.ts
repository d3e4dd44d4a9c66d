// What a file, a namespace, a class or a block declares.
import { extensionOf } from "../../base/paths";
import { Flag, Kind, Use } from "../../facts/facts";
import { type Expression, foreign, moduleNamed, NONE, typeParameter, UNKNOWN } from "../../syntax/expressions";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { argumentsOf, bind, expression } from "./expressions";
import { functionDeclaration, hasSpecifier, macroFunction, outOfLine } from "./functions";
import { canonicalText, macro } from "./macros";
import { IF_PRESENT, OPENS_STD, SOURCE_EXTENSIONS } from "./names";
import { definedType, typeAlias, typedef } from "./type-definitions";
import { type Declarator, declaratorOf, isNamedType, nameOf, typeOf } from "./types";
import type { Walk } from "./walk";

/** In a function, `Type name(a, b)` makes an object, although it reads like a prototype. */
function misreadArguments(w: Walk, signature: SyntaxNode): Expression[] {
  return (signature.get("parameters")?.namedChildren ?? []).map((each) => {
    const [first, rest] = [each.get("type"), each.get("declarator")];
    if (!first || !isNamedType(first)) return UNKNOWN;
    const { path, at } = nameOf(first);
    const [target, isCall] = [w.lookUp(path), rest?.type === "abstract_function_declarator"];
    w.refer(isCall ? Use.Call : Use.Value, target, at, isCall ? misreadArguments(w, rest!) : NONE);
    return rest ? UNKNOWN : target;
  });
}

function valueOfVariable(w: Walk, node: SyntaxNode, declarator: Declarator, defined?: Expression): Expression {
  const initializer = declarator.initializer ?? node.get("default_value") ?? node.get("value");
  for (const size of declarator.sizes) expression(w, size);
  const isList = initializer?.type === "argument_list" || initializer?.type === "initializer_list";
  const given = declarator.function
    ? misreadArguments(w, declarator.function)
    : isList
      ? argumentsOf(w, initializer)
      : NONE;
  const assigned = isList ? UNKNOWN : expression(w, initializer);
  const isMade = !declarator.isIndirect && !hasSpecifier(node, "extern");
  const isConstructed = isList ? declarator.pointers === 0 : !initializer && node.type !== "field_declaration";
  const use = !isMade ? Use.Type : isConstructed ? Use.Call : Use.Value;
  const type = defined ?? typeOf(w, node.get("type"), use, given);
  return node.get("type")?.type === "placeholder_type_specifier" ? assigned : declarator.holding(type);
}

function variablesAndFunctions(w: Walk, node: SyntaxNode): void {
  const [type, body] = [node.get("type"), node.get("body")];
  const defined = definedType(w, type);
  const isLocal = w.functionDepth > 0 && w.current.kind !== Kind.Type;
  const parts = node.all("declarator");
  if (parts.length === 0 && !isLocal) w.ignore(node);
  for (const part of parts) {
    const declarator = declaratorOf(part);
    const { name, function: signature } = declarator;
    if (!name || (body && (isLocal || !signature))) expression(w, body);
    else if (isLocal) {
      const isPrototype = signature && (!type || !isNamedType(type) || hasSpecifier(node, "extern"));
      if (!isPrototype && !hasSpecifier(node, "extern")) bind(w, name, valueOfVariable(w, node, declarator, defined));
    } else if (signature && body && !type && name.type === "identifier" && w.current.kind === Kind.Module)
      macroFunction(w, node, name, signature.get("parameters") ?? signature, body);
    else if (signature) functionDeclaration(w, node, declarator);
    else {
      const written = nameOf(name);
      outOfLine(w, written, () => {
        const spec = { name: written.at.text, kind: Kind.Value, at: written.at, node };
        const draft = w.declare(spec, hasSpecifier(node, "static"));
        // Several variables of one declaration each have their own text.
        if (parts.length > 1) w.charge(part, draft, "body");
        const visit = (): Expression => valueOfVariable(w, node, declarator, defined);
        // Making an object makes its fields, so what they use is the class's.
        draft.value = w.current.kind === Kind.Type ? visit() : w.within(draft, visit);
      });
    }
  }
}

function template(w: Walk, node: SyntaxNode): void {
  w.block(() => {
    const parameters = (node.get("parameters")?.namedChildren ?? []).map((each) => {
      const isType = each.type.includes("type_parameter");
      const at = isType
        ? (each.get("name") ?? each.find("type_identifier"))
        : declaratorOf(each.get("declarator")).name;
      const value = typeParameter(at?.text ?? "");
      if (at) w.scope.declare(at.text, value, { type: true });
      return value;
    });
    w.using({ template: { node, parameters } }, () => node.lastNamed && declaration(w, node.lastNamed));
  });
}

function using(w: Walk, node: SyntaxNode): void {
  if (!node.lastNamed) return;
  const { path, at } = nameOf(node.lastNamed);
  if (w.current.kind === Kind.Module) w.ignore(node);
  if (node.find("namespace")) {
    const bases = path[0] === "" ? [[]] : w.namespaces;
    if (path[0] !== "std") w.opened = [...w.opened, ...bases.map((base) => [...base, ...path.filter(Boolean)])];
    else w.opensStd = true;
    if (path[0] === "std" && !w.isSource && w.functionDepth === 0)
      w.declare({ name: OPENS_STD, kind: Kind.Alias, at, value: foreign("std"), parent: w.file }, false);
    if (w.functionDepth === 0) w.directive(node, path.join("::"));
  } else if (w.current.kind === Kind.Module)
    w.declare({ name: at.text, kind: Kind.Alias, at, value: w.lookUp(path) }, true);
  else if (w.functionDepth > 0) w.scope.declare(at.text, w.lookUp(path), { alias: true });
}

function namespace(w: Walk, node: SyntaxNode): void {
  const [name, body] = [node.get("name"), node.get("body")];
  if (!body) return;
  const visit = (): void => declarations(w, body);
  if (!name) w.using({ isAnonymous: true }, visit);
  else if (node.find("inline")) visit();
  else w.inNamespace(name.text.split(/\s*::\s*/), name, visit);
  w.ignore(node);
}

function include(w: Walk, node: SyntaxNode): void {
  const path = node.get("path");
  w.ignore(node);
  if (!path || !/^["<]/.test(path.text)) return;
  const specifier = path.text.slice(1, -1);
  w.load(specifier, path);
  w.includesSource ||= SOURCE_EXTENSIONS.includes(extensionOf(specifier));
  // Through these, a file finds what is private to a source file that it or its headers include.
  if (path.type === "string_literal") w.alias("*", moduleNamed(IF_PRESENT + specifier), path, Flag.Exported);
}

/** `#ifndef NAME` or `#if !defined(NAME)`, then `#define NAME` with no value, or 1. */
function isIncludeGuard(conditional: SyntaxNode): boolean {
  const first = conditional.find("preproc_def");
  const [name, value] = [first?.get("name"), first?.get("value")];
  const condition = conditional.get("name") ?? conditional.get("condition");
  return (
    name !== undefined && condition?.text.includes(name.text) === true && (!value || /^1?$/.test(canonicalText(value)))
  );
}

export function declaration(w: Walk, node: SyntaxNode): void {
  switch (node.type) {
    case "declaration":
    case "field_declaration":
    case "function_definition":
      return variablesAndFunctions(w, node);
    case "class_specifier":
    case "struct_specifier":
    case "union_specifier":
    case "enum_specifier":
      if (!definedType(w, node)) w.ignore(node);
      return;
    case "type_definition":
      return typedef(w, node);
    case "alias_declaration":
      return typeAlias(w, node, node.get("name") ?? node, () => typeOf(w, node.get("type")));
    case "template_declaration":
      return template(w, node);
    case "using_declaration":
      return using(w, node);
    case "namespace_definition":
      return namespace(w, node);
    case "namespace_alias_definition":
      return void w.namespaceAliases.set(
        node.get("name")?.text ?? "",
        node.lastNamed!.text.split("::").filter(Boolean),
      );
    case "linkage_specification":
      w.ignore(node);
      return declaration(w, node.lastNamed!);
    case "declaration_list":
      return declarations(w, node);
    case "friend_declaration":
      // A friend with a body belongs to the namespace.
      if (node.lastNamed?.type === "function_definition") {
        let outer = w.current;
        while (outer.kind !== Kind.Module) outer = outer.parent!;
        w.using({ current: outer }, () => declaration(w, node.lastNamed!));
      }
      return;
    case "preproc_include":
      return include(w, node);
    case "preproc_def":
    case "preproc_function_def":
      return macro(w, node);
    case "preproc_call":
    case "access_specifier":
      return w.ignore(node);
    case ERROR:
      return w.broken(node, (part) => declaration(w, part));
    default: {
      if (!/^preproc_(if|el)/.test(node.type)) {
        expression(w, node);
        // Inside a namespace or a conditional, whose own tokens are ignored.
        if (w.current.kind === Kind.Module && node.parent?.parent && node.text !== ";")
          w.directive(node, canonicalText(node));
        return;
      }
      const condition = node.get("condition") ?? node.get("name");
      w.ignore(node);
      expression(w, condition);
      if (condition) w.directive(condition, `${node.children[0]!.type} ${canonicalText(condition)}`);
      w.using({ isConditional: w.isConditional || !isIncludeGuard(node) }, () => declarations(w, node));
    }
  }
}

export function declarations(w: Walk, holder: SyntaxNode): void {
  const nodes = holder.namedChildren.filter(({ field }) => field !== "condition" && field !== "name");
  for (let at = 0; at < nodes.length; at++) {
    const [node, next] = [nodes[at]!, nodes[at + 1]];
    // `TEST_CASE("title") { ... }` reads as a call and a block.
    const head =
      node.type === "expression_statement" && next?.type === "compound_statement" ? node.firstNamed : undefined;
    if (head?.type === "call_expression") macroFunction(w, node, head.children[0]!, head.lastNamed!, nodes[++at]!);
    else declaration(w, node);
  }
}
