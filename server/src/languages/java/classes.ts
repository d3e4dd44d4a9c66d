// Java's classes, interfaces, enums and records: their place in the hierarchy, and their members.
import { Flag, Kind, Use } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import { construct, type Expression, foreign, instance, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { flagsOfAnnotatedType, isTestName, marksTest } from "../jvm/annotations";
import type { ClassContext, JvmWalk } from "../jvm/walk";
import { argumentsOf, expression } from "./expressions";
import { accessors, lombokConstructor, recordMembers } from "./generated";
import { fieldDeclaration, methodDeclaration } from "./members";
import { annotationsOf, hasModifier, typeOf, typeParametersOf, visitAnnotations } from "./types";

export const isTypeDeclaration = ({ type }: SyntaxNode): boolean =>
  /^(class|interface|enum|record|annotation_type)_declaration$/.test(type);

function members(w: JvmWalk, body: SyntaxNode | undefined, context: ClassContext): void {
  const fields: [Draft, SyntaxNode][] = [];
  function visit(node: SyntaxNode): unknown {
    switch (node.type) {
      case "method_declaration":
      case "constructor_declaration":
      case "compact_constructor_declaration":
      case "annotation_type_element_declaration":
        return methodDeclaration(w, node, context);
      case "field_declaration":
      case "constant_declaration":
        return fieldDeclaration(w, node).map((field) => fields.push([field, node]));
      case "enum_constant":
        return enumConstant(w, node, context.type);
      case "enum_body_declarations":
        w.ignore(node);
        return node.namedChildren.map(visit);
      case "static_initializer":
      case "block":
        w.charge(node, context.type, "body");
        return w.initialiser(context.type, node.type === "static_initializer", () =>
          w.closure(() => expression(w, node)),
        );
      case ERROR:
        return w.broken(node, visit, methodKey);
      default:
        return w.block(() => expression(w, node));
    }
  }
  for (const node of body?.namedChildren ?? []) visit(node);
  for (const [field, node] of fields) accessors(w, context, field, node, body!.parent!);
}

function enumConstant(w: JvmWalk, node: SyntaxNode, enumType: Draft): void {
  const [name, body] = [node.get("name"), node.get("body")];
  if (!name) return;
  const constant = w.enumConstant(name.text, name, node, enumType, body !== undefined, (type) =>
    w.refer(
      Use.Call,
      type,
      name,
      argumentsOf(w, node.get("arguments"), (plain) => construct(type, plain)),
    ),
  );
  if (body) w.inClass(constant, w.definition(enumType), (context) => members(w, body, context));
}

export function anonymousClass(w: JvmWalk, name: SyntaxNode, body: SyntaxNode, supertype: Expression): Expression {
  return w.closure(() => {
    const type = w.define({ name: `new ${name.text}`, kind: Kind.Type, at: name, flags: Flag.MembersInScope });
    type.supertypes.push(supertype);
    w.inClass(type, UNKNOWN, (context) => members(w, body, context));
    return instance(w.definition(type));
  });
}

function supertypeNodes(node: SyntaxNode): SyntaxNode[] {
  const interfaces = node.get("interfaces") ?? node.find("extends_interfaces");
  return [...(node.get("superclass")?.namedChildren ?? []), ...(interfaces?.firstNamed?.namedChildren ?? [])];
}

export function typeDeclaration(w: JvmWalk, node: SyntaxNode): void {
  const name = node.get("name");
  if (!name) return;
  const annotations = annotationsOf(node);
  const isAbstract = hasModifier(node, "abstract") || /^(interface|annotation)/.test(node.type);
  const flags = Flag.Exported | Flag.MembersInScope | (isAbstract ? Flag.None : flagsOfAnnotatedType(annotations));
  const type = w.define({ name: name.text, kind: Kind.Type, at: name, node, flags });
  if (hasModifier(node, "sealed")) type.flags |= Flag.Sealed;
  if (type.flags & Flag.Local && w.current.kind !== Kind.Type)
    w.scope.declare(name.text, w.definition(type), { alias: true });

  const context = w.block(() => {
    w.inHeaderOf(type, () => {
      type.typeParameters = typeParametersOf(w, node);
      type.supertypes = supertypeNodes(node).map((supertype) => typeOf(w, supertype));
      if (node.type === "enum_declaration") type.supertypes.push(foreign("Enum", [instance(w.definition(type))]));
    });
    const base = (node.get("superclass") && type.supertypes[0]?.operand) ?? UNKNOWN;
    return w.inClass(type, base, (inside) => {
      visitAnnotations(w, node);
      members(w, node.get("body"), inside);
      if (node.type === "record_declaration") recordMembers(w, node, inside);
      lombokConstructor(w, node, inside);
      // The default constructor calls the superclass's.
      if (!inside.methods.some((method) => method.flags & Flag.Constructor)) w.refer(Use.Call, base, name);
    });
  });
  if (node.type === "interface_declaration") w.offerAsLambda(context);
  // A subclass runs the tests that it inherits, and an abstract class runs none.
  const mayInheritTests =
    type.supertypes.length > 0 &&
    type.parent === w.file &&
    (isTestName(name.text) || /Test(Case|Base)?\b/.test(node.get("superclass")?.text ?? ""));
  if (!isAbstract && (context.hasTests || marksTest(annotations) || mayInheritTests)) w.file.flags |= Flag.Test;
}
