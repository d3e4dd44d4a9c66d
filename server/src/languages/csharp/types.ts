// How C#'s names and types are read.
import { Use } from "../../facts/facts";
import {
  content,
  type Expression,
  foreign,
  instance,
  member,
  named,
  NONE,
  NOTHING,
  record,
  typeParameter,
  UNKNOWN,
} from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { ARRAY, ELEMENT, typeKey } from "./names";
import type { Walk } from "./walk";

export const STRING = foreign("String");

export const arrayOf = (element: Expression): Expression => foreign(ARRAY, [element]);

export const elementOf = (collection: Expression): Expression => content(member(collection, ELEMENT));

/** The identifier of `Name` or `Name<T>`. */
export const identifierOf = (name: SyntaxNode): SyntaxNode =>
  name.type === "generic_name" ? (name.firstNamed ?? name) : name;

const writtenArguments = (name: SyntaxNode): SyntaxNode | undefined => name.find("type_argument_list");

export function typeKeyOf(name: SyntaxNode): string {
  const list = writtenArguments(name);
  return typeKey(identifierOf(name).text, list ? list.children.filter(({ type }) => type === ",").length + 1 : 0);
}

export const typeArgumentsOf = (w: Walk, name: SyntaxNode): readonly Expression[] =>
  writtenArguments(name)?.namedChildren.map((type) => typeOf(w, type, Use.Value)) ?? NONE;

/** The parts of a dotted name that has nothing but identifiers. */
export function pathOf(node: SyntaxNode | undefined): string[] | undefined {
  if (node?.type === "identifier") return [node.text];
  if (node?.type === "alias_qualified_name") return pathOf(node.get("name"));
  const head =
    node?.type === "qualified_name" || node?.type === "member_access_expression" ? pathOf(node.children[0]) : undefined;
  return head && node!.get("name")?.type === "identifier" ? [...head, node!.get("name")!.text] : undefined;
}

/** What a type's name denotes, without any reference to it. */
export function typeNamed(w: Walk, node: SyntaxNode): Expression {
  const [qualifier, name] = [node.get("qualifier"), node.get("name")];
  if (!name) return w.typeName(typeKeyOf(node));
  if (!qualifier) return typeNamed(w, name);
  return w.qualified(pathOf(qualifier), typeKeyOf(name), member(typeNamed(w, qualifier), typeKeyOf(name)));
}

export const lastNameOf = (type: SyntaxNode): SyntaxNode => type.get("name") ?? type;

/** Some value of a type. A type argument is `Use.Value`: a container or a serializer may make what it is told of. */
export function typeOf(w: Walk, node: SyntaxNode | undefined, use = Use.Type, given = NONE): Expression {
  switch (node?.type) {
    case "predefined_type":
      return node.text === "void" ? NOTHING : node.text === "string" ? STRING : foreign(node.text);
    case "nullable_type":
    case "ref_type":
    case "scoped_type":
    case "pointer_type":
      return typeOf(w, node.get("type"), use, given);
    case "array_type":
      return arrayOf(typeOf(w, node.get("type")));
    case "tuple_type":
      return record(
        node.namedChildren.flatMap((element, at) => {
          const value = typeOf(w, element.get("type"));
          return [`Item${at + 1}`, element.get("name")?.text ?? ""].filter(Boolean).map((name) => named(name, value));
        }),
      );
    case "identifier":
    case "generic_name":
    case "qualified_name":
    case "alias_qualified_name": {
      if (node.text === "dynamic") return UNKNOWN;
      const [target, last] = [typeNamed(w, node), lastNameOf(node)];
      w.refer(use, target, identifierOf(last), given);
      return instance(
        target,
        writtenArguments(last)?.namedChildren.map((type) => typeOf(w, type)),
      );
    }
    default:
      return UNKNOWN;
  }
}

/** Declares them in the current scope. */
export function typeParametersOf(w: Walk, owner: SyntaxNode): Expression[] {
  const names = owner.find("type_parameter_list")?.namedChildren.map((each) => each.get("name")?.text ?? "") ?? [];
  const locals = names.map((name) => w.scope.declare(name, undefined, { type: true }));
  return names.map((name, at) => {
    const clause = owner.children.find(
      (each) => each.type === "type_parameter_constraints_clause" && each.firstNamed?.text === name,
    );
    const bounds = clause?.namedChildren
      .flatMap((constraint) => constraint.get("type") ?? [])
      .map((bound) => typeOf(w, bound));
    return (locals[at]!.values[0] = typeParameter(name, bounds?.[0]));
  });
}
