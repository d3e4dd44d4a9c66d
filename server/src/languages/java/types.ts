// Java's types, parameters and annotations as expressions.
import { ParameterFlag, Use } from "../../facts/facts";
import {
  type Expression,
  foreign,
  instance,
  member,
  NOTHING,
  parameter,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { Annotation } from "../jvm/texts";
import { arrayOf, type JvmWalk } from "../jvm/walk";
import { expression } from "./expressions";

const isAnnotation = ({ type }: SyntaxNode): boolean => type === "annotation" || type === "marker_annotation";

/** The identifiers of a dotted name, without type arguments and annotations. */
export function partsOf(node: SyntaxNode): SyntaxNode[] {
  if (node.children.length === 0) return node.type.endsWith("identifier") ? [node] : [];
  return node.type === "type_arguments" || isAnnotation(node) ? [] : node.children.flatMap(partsOf);
}

/** Refers to the class that a type names. `given` are the arguments of its constructor. */
export function classOf(
  w: JvmWalk,
  node: SyntaxNode,
  use: Use,
  given?: readonly Expression[],
  outer?: Expression,
): Expression {
  const parts = partsOf(node);
  if (parts.length === 0) return UNKNOWN;
  // A masked name is one part with dots in it.
  const type = outer ? member(outer, parts.at(-1)!.text) : w.typeNamed(parts.flatMap(({ text }) => text.split(".")));
  w.refer(use, type, parts.at(-1)!, given);
  return type;
}

export const typeArgumentsOf = (w: JvmWalk, node: SyntaxNode | undefined): Expression[] | undefined =>
  node?.find("type_arguments")?.namedChildren.map((argument) => typeOf(w, argument));

export function withDimensions(type: Expression, dimensions: SyntaxNode | undefined): Expression {
  return (dimensions?.children ?? []).reduce((inner, token) => (token.type === "[" ? arrayOf(inner) : inner), type);
}

export function typeOf(w: JvmWalk, node: SyntaxNode | undefined, use = Use.Type): Expression {
  switch (node?.type) {
    case "integral_type":
    case "floating_point_type":
    case "boolean_type":
      return foreign(node.text);
    case "void_type":
      return NOTHING;
    case "identifier":
    case "type_identifier":
    case "scoped_type_identifier":
    case "generic_type":
      return instance(classOf(w, node, use), typeArgumentsOf(w, node));
    case "array_type":
      return withDimensions(typeOf(w, node.get("element")), node.get("dimensions"));
    case "annotated_type":
    case "wildcard":
      return typeOf(w, node.lastNamed, use);
    case "catch_type":
    case "type_bound":
      return union(node.namedChildren.map((each) => typeOf(w, each)));
    default:
      return UNKNOWN;
  }
}

export function typeParametersOf(w: JvmWalk, node: SyntaxNode): Expression[] {
  const declared = node.get("type_parameters")?.namedChildren ?? [];
  return w.declareTypeParameters(
    declared.map((each) => [each.find("type_identifier")?.text ?? "", () => typeOf(w, each.find("type_bound"))]),
  );
}

export const hasModifier = (node: SyntaxNode, keyword: string): boolean =>
  node.find("modifiers")?.find(keyword) !== undefined;

const annotationNodes = (node: SyntaxNode): SyntaxNode[] => node.find("modifiers")?.children.filter(isAnnotation) ?? [];

/** The simple names of a declaration's annotations. */
export const annotationsOf = (node: SyntaxNode): string[] =>
  annotationNodes(node).map((annotation) => annotation.get("name")?.text.replace(/.*\./s, "") ?? "");

export function visitAnnotations(w: JvmWalk, node: SyntaxNode): void {
  w.annotate(annotationNodes(node).map(({ text }) => new Annotation(text)));
  for (const annotation of annotationNodes(node)) expression(w, annotation);
}

/** Declares the parameters too. `use` is `Use.Value` where a container makes the arguments. */
export function parametersOf(w: JvmWalk, list: SyntaxNode | undefined, use = Use.Type): Expression[] {
  return (list?.namedChildren ?? []).flatMap((node) => {
    const rest = node.type === "spread_parameter" ? node.find("variable_declarator") : undefined;
    const name = (rest ?? node).get("name")?.text;
    if (name === undefined) return [];
    visitAnnotations(w, node);
    const written = node.get("type") ?? node.namedChildren.find(({ type }) => type !== "modifiers");
    const type = withDimensions(typeOf(w, written, use), node.get("dimensions"));
    w.scope.declare(name, rest ? arrayOf(type) : type);
    return parameter(name, type, rest ? ParameterFlag.Rest : ParameterFlag.None);
  });
}
