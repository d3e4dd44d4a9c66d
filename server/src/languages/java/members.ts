// Java's methods, constructors and fields.
import { Entry, Flag, Kind, Use } from "../../facts/facts";
import { UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { isInjected, marksTest, runsUnnamed } from "../jvm/annotations";
import { pathOr } from "../jvm/texts";
import type { ClassContext, JvmWalk } from "../jvm/walk";
import { expression } from "./expressions";
import {
  annotationsOf,
  hasModifier,
  parametersOf,
  typeOf,
  typeParametersOf,
  visitAnnotations,
  withDimensions,
} from "./types";

function accessOf(node: SyntaxNode): Flag {
  const isStatic = hasModifier(node, "static") || node.type === "constant_declaration";
  return (isStatic ? Flag.Static : Flag.None) | (hasModifier(node, "private") ? Flag.Private : Flag.None);
}

function flagsOfMethod(node: SyntaxNode, name: string, annotations: readonly string[], type: Draft): Flag {
  let flags = accessOf(node);
  if (node.type.endsWith("constructor_declaration")) flags |= Flag.Constructor;
  if (!node.get("body") && !hasModifier(node, "native")) flags |= Flag.Abstract;
  if (annotations.includes("Override")) flags |= Flag.Override;
  const hasSupertypes = type.supertypes.length > 0 && !(flags & (Flag.Static | Flag.Private));
  return runsUnnamed(flags & Flag.Static ? "" : name, annotations, hasSupertypes) ? flags | Flag.Implicit : flags;
}

export function methodDeclaration(w: JvmWalk, node: SyntaxNode, context?: ClassContext): void {
  const [name, body] = [node.get("name"), node.get("body")];
  if (!name) return;
  const annotations = annotationsOf(node);
  const holder = context?.type ?? w.file;
  const flags = flagsOfMethod(node, name.text, annotations, holder);
  const method = w.define({ name: name.text, kind: Kind.Function, at: name, node, body, flags });
  if (name.text === "main" && (flags & Flag.Static || !node.get("parameters")?.firstNamed))
    method.entry = Entry.Program;
  context?.methods.push(method);
  if (context && marksTest(annotations)) context.hasTests = true;
  w.within(method, () => {
    w.initialisesFile(name);
    visitAnnotations(w, node);
    method.typeParameters = typeParametersOf(w, node);
    const isSupplied = isInjected(annotations) || (flags & Flag.Constructor && holder.flags & Flag.Implicit);
    const isCompact = node.type === "compact_constructor_declaration";
    const list = (isCompact ? node.parent?.parent : node)?.get("parameters");
    method.parameters = parametersOf(w, list, isSupplied ? Use.Value : Use.Type);
    method.value = withDimensions(typeOf(w, node.get("type")), node.get("dimensions"));
    for (const thrown of node.find("throws")?.namedChildren ?? []) typeOf(w, thrown);
    if (flags & Flag.Constructor && !body?.find("explicit_constructor_invocation"))
      w.refer(Use.Call, context?.base ?? UNKNOWN, name);
    const outer = w.expectedResult;
    w.expectedResult = method.value;
    for (const part of node.children)
      if (part === body || part.field === "value" || part.type === ERROR) expression(w, part);
    w.expectedResult = outer;
    const only = body?.namedChildren.length === 1 ? body.find("return_statement") : undefined;
    method.value = pathOr(w, only?.firstNamed?.text, method.value);
  });
}

export function fieldDeclaration(w: JvmWalk, node: SyntaxNode): Draft[] {
  const declarators = node.all("declarator");
  const annotations = annotationsOf(node);
  const access = accessOf(node);
  return declarators.flatMap((declarator) => {
    const [name, value] = [declarator.get("name"), declarator.get("value")];
    if (!name) return [];
    // An instance's initialisers run when it is made, and a framework reads the fields that it annotates.
    const runsWhenMade = (value !== undefined && !(access & Flag.Static)) || runsUnnamed("", annotations, false);
    const flags = access | Flag.Sealed | (runsWhenMade ? Flag.Implicit : Flag.None);
    const field = w.define({
      name: name.text,
      kind: Kind.Value,
      at: name,
      node: declarators.length === 1 ? node : declarator,
      flags,
    });
    w.initialiser(field, (access & Flag.Static) !== 0, () => {
      if (access & Flag.Static && !value?.type.endsWith("literal")) w.initialisesFile(name);
      visitAnnotations(w, node);
      const type = typeOf(w, node.get("type"), isInjected(annotations) ? Use.Value : Use.Type);
      field.value = withDimensions(type, declarator.get("dimensions"));
      expression(w, value, field.value);
      field.value = pathOr(w, value?.text, field.value);
    });
    return field;
  });
}
