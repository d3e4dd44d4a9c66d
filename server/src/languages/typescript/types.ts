// Type annotations as expressions for "some value of this type", and the declarations that only name types.
import { append } from "../../base/collections";
import { ANY_MEMBER, Flag, Kind, RECEIVER_TYPE, Use } from "../../facts/facts";
import {
  call,
  closure,
  content,
  type Expression,
  instance,
  member,
  memberAt,
  named,
  NONE,
  NOTHING,
  record,
  typeParameter,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { signature } from "./functions";
import { importedModule } from "./imports";
import {
  arrayOf,
  awaited,
  BOOLEAN,
  CALL_SIGNATURE,
  elementOf,
  keyName,
  literalText,
  NUMBER,
  STRING,
  type Walk,
} from "./walk";

// prettier-ignore
const PRIMITIVES = new Map([
  ["string", STRING], ["number", NUMBER], ["bigint", NUMBER], ["boolean", BOOLEAN], ["symbol", BOOLEAN],
  ["void", NOTHING], ["never", NOTHING], ["undefined", NOTHING], ["null", NOTHING],
]);

/** The member of a type guard's result that holds the type it proves. */
export const GUARDED = "__guarded";

export function typeOf(w: Walk, node: SyntaxNode | undefined): Expression {
  if (!node) return UNKNOWN;
  switch (node.type) {
    case "type_annotation":
    case "opting_type_annotation":
    case "type_predicate_annotation":
    case "parenthesized_type":
    case "readonly_type":
    case "optional_type":
    case "constraint":
    case "default_type":
      return typeOf(w, node.lastNamed);
    case "predefined_type":
      return PRIMITIVES.get(node.text) ?? UNKNOWN;
    case "literal_type":
      return PRIMITIVES.get(node.text) ?? STRING;
    case "type_identifier":
    case "nested_type_identifier":
      return instance(mention(w, node));
    case "generic_type":
      return genericType(w, node);
    case "array_type":
      return arrayOf(typeOf(w, node.firstNamed));
    case "tuple_type": {
      const items = node.namedChildren.map((item) => typeOf(w, item.get("type") ?? item));
      return union([record(items.map((item, index) => named(String(index), item))), arrayOf(union(items))]);
    }
    case "union_type":
    case "intersection_type":
      return union(alternativesOf(node).map((alternative) => typeOf(w, alternative)));
    case "conditional_type":
      typeOf(w, node.get("left"));
      typeOf(w, node.get("right"));
      return union([typeOf(w, node.get("consequence")), typeOf(w, node.get("alternative"))]);
    case "function_type":
    case "constructor_type":
      return functionType(w, node);
    case "object_type":
      return objectType(w, node);
    case "type_query":
      return node.firstNamed ? content(mention(w, node.firstNamed, true)) : UNKNOWN;
    case "member_expression":
    case "call_expression":
      return instance(mention(w, node));
    case "lookup_type": {
      const [object, index] = node.namedChildren;
      const owner = typeOf(w, object);
      const key = typeOf(w, index);
      if (index?.text === "number") return elementOf(owner);
      // `Events[K]`, where a call gives `K` as a string.
      if (index?.type === "type_identifier") return content(memberAt(owner, key, ANY_MEMBER));
      return content(member(owner, literalText(index?.firstNamed) ?? ANY_MEMBER));
    }
    case "this_type":
      return w.self;
    case "type_predicate":
      return record([named(GUARDED, typeOf(w, node.get("type")))]);
    case "infer_type":
      if (node.firstNamed) w.scope.declare(node.firstNamed.text, UNKNOWN, { type: true });
      return UNKNOWN;
    default:
      for (const child of node.children) if (child.named) typeOf(w, child);
      return node.type === "index_type_query" || node.type === "template_literal_type" ? STRING : UNKNOWN;
  }
}

function alternativesOf(node: SyntaxNode): SyntaxNode[] {
  return node.namedChildren.flatMap((child) => (child.type === node.type ? alternativesOf(child) : [child]));
}

/** Mentions a dotted name without using it. */
export function mention(w: Walk, node: SyntaxNode, isValue = false): Expression {
  if (node.type === "call_expression") return importedModule(w, node, Use.TypeLoad) ?? UNKNOWN;
  if (node.type === "this") return w.self;
  const first = node.firstNamed;
  const last = node.lastNamed;
  if (node.type === "instantiation_expression" && first) return mention(w, first, isValue);
  const own = isValue || node.type === "identifier" ? w.name(node.text) : w.typeName(node.text);
  const target = first && last && first !== last ? member(mention(w, first, isValue), last.text) : own;
  w.refer(Use.Type, target, last ?? node);
  return target;
}

export function typeArgumentsOf(w: Walk, node: SyntaxNode | undefined): readonly Expression[] {
  return node ? node.namedChildren.map((argument) => typeOf(w, argument)) : NONE;
}

function genericType(w: Walk, node: SyntaxNode): Expression {
  const name = node.get("name");
  const given = typeArgumentsOf(w, node.get("type_arguments"));
  if (!name) return UNKNOWN;
  if (name.text === "ReturnType" || name.text === "InstanceType") return call(given[0] ?? UNKNOWN);
  if (name.text === "Awaited") return awaited(given[0] ?? UNKNOWN);
  return instance(mention(w, name), given);
}

/** Declares them in the current scope. */
export function typeParametersOf(w: Walk, owner: SyntaxNode): readonly Expression[] {
  const nodes = owner.get("type_parameters")?.namedChildren;
  if (!nodes) return NONE;
  return nodes.map((node) => {
    const name = node.get("name")?.text ?? "";
    const bound = node.get("constraint");
    const fallback = node.get("value");
    const boundType = typeOf(w, bound);
    const fallbackType = typeOf(w, fallback);
    const declared = typeParameter(name, bound ? boundType : fallbackType);
    w.scope.declare(name, declared, { type: true });
    return declared;
  });
}

/** A function type, or an overload signature. */
export function functionType(w: Walk, node: SyntaxNode): Expression {
  const { self } = w;
  return w.block(() => {
    const typeParameters = typeParametersOf(w, node);
    const parameters = signature(w, node);
    const receiver =
      node.get("parameters")?.firstNamed?.get("pattern")?.type === "this"
        ? [typeParameter(RECEIVER_TYPE, w.self)]
        : NONE;
    w.self = self;
    return closure(parameters, typeOf(w, node.get("return_type") ?? node.get("type")), [
      ...typeParameters,
      ...receiver,
    ]);
  });
}

function memberName(node: SyntaxNode): string {
  if (node.type === "index_signature") return ANY_MEMBER;
  const name = node.get("name");
  return name ? keyName(name) : CALL_SIGNATURE;
}

const isField = ({ type }: SyntaxNode): boolean => type === "property_signature" || type === "index_signature";

function fieldType(w: Walk, node: SyntaxNode): Expression {
  typeOf(w, node.find("mapped_type_clause")?.get("type"));
  return typeOf(w, node.get("type"));
}

/** The overloads of a member are its alternatives. */
function objectType(w: Walk, node: SyntaxNode): Expression {
  const members = new Map<string, Expression[]>();
  for (const entry of node.namedChildren)
    append(members, memberName(entry), isField(entry) ? fieldType(w, entry) : functionType(w, entry));
  return record(
    [...members].map(([name, types]) => named(name, union(types))),
    true,
  );
}

/** A member with no code: of an interface, or an index signature or abstract method of a class. */
export function declaredMember(w: Walk, node: SyntaxNode): void {
  const flags = Flag.Abstract | (node.find("?") ? Flag.Optional : 0) | (node.find("get") ? Flag.Getter : 0);
  const kind = isField(node) ? Kind.Value : Kind.Function;
  const draft = w.define({
    name: memberName(node),
    kind,
    at: node.get("name") ?? node.children[0] ?? node,
    node,
    flags,
  });
  w.within(draft, () => {
    if (kind === Kind.Value) {
      draft.value = fieldType(w, node);
      return;
    }
    draft.typeParameters = typeParametersOf(w, node);
    const { self } = w;
    draft.parameters = signature(w, node);
    w.self = self;
    draft.value = typeOf(w, node.get("return_type") ?? node.get("type"));
  });
}

/** An interface or a type alias. */
export function typeDeclaration(w: Walk, node: SyntaxNode, flags: Flag): Draft | undefined {
  const name = node.get("name");
  if (!name) return undefined;
  const draft = w.define({ name: name.text, kind: Kind.Type, at: name, node, flags: flags | Flag.TypeOnly });
  const value = node.get("body") ?? node.get("value");
  const parts = value?.type === "intersection_type" ? alternativesOf(value) : value ? [value] : [];
  const bodies = parts.filter((part) => /^(interface_body|object_type)$/.test(part.type) && !isMapped(part));
  const self = w.self;
  w.within(draft, () => {
    draft.typeParameters = typeParametersOf(w, node);
    if (bodies.length === 0) {
      draft.flags |= Flag.TypeAlias;
      draft.value = typeOf(w, value);
      return;
    }
    draft.flags |= Flag.Structural;
    w.self = w.receiver(draft);
    const bases = node.find("extends_type_clause")?.namedChildren ?? parts.filter((part) => !bodies.includes(part));
    draft.supertypes = bases.map((base) => typeOf(w, base));
    for (const body of bodies) for (const entry of body.namedChildren) declaredMember(w, entry);
  });
  w.self = self;
  return draft;
}

function isMapped(body: SyntaxNode): boolean {
  return body.find("index_signature")?.find("mapped_type_clause") !== undefined;
}
