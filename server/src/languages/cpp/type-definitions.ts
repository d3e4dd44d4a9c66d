// Classes, structs, unions and enums, and other names for types.
import { Flag, Kind, Use } from "../../facts/facts";
import { type Expression, instance, NONE, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { declarations } from "./declarations";
import { expression } from "./expressions";
import { outOfLine } from "./functions";
import { declaratorOf, isNamedType, nameOf, typeOf } from "./types";
import type { Walk } from "./walk";

/** Defines a class, struct, union or enum, and returns a value of it. */
function typeDefinition(w: Walk, node: SyntaxNode, body: SyntaxNode, fallback: SyntaxNode | undefined): Expression {
  const named = node.get("name") ?? fallback;
  const { template } = w;
  w.template = undefined;
  const isEnum = node.type === "enum_specifier";
  let value = UNKNOWN;
  const enumerators = (): void => {
    for (const entry of body.namedChildren) {
      const at = entry.type === "enumerator" ? entry.get("name") : undefined;
      if (!at) continue;
      // Its number follows from its place, so its text is the enum's.
      const draft = w.declare(
        { name: at.text, kind: Kind.Value, at, value, flags: Flag.Static, node: named ? undefined : entry },
        true,
      );
      if (named) w.within(draft, () => w.refer(Use.Value, value.operand!, at));
      w.within(draft, () => expression(w, entry.get("value")));
      if (w.functionDepth > 0) w.scope.declare(at.text, value);
    }
  };
  if (!named) {
    if (isEnum) enumerators();
    else declarations(w, body);
    return UNKNOWN;
  }
  const written = nameOf(named);
  const isScoped = node.find("class") ?? node.find("struct");
  outOfLine(w, written, () => {
    const type = w.declare(
      { name: written.at.text, kind: Kind.Type, at: written.at, node: template?.node ?? node },
      true,
    );
    type.typeParameters = template?.parameters ?? NONE;
    value = instance(w.definition(type));
    if (w.functionDepth > 0) w.scope.declare(type.name, w.definition(type), { alias: true });
    w.using({ runsOnLoad: false }, () =>
      w.within(type, () => {
        const bases = node.find("base_class_clause")?.namedChildren.filter(isNamedType) ?? [];
        type.supertypes = bases.map((base) => typeOf(w, base));
        if (!isEnum) w.using({ classes: [w.receiver(type), ...w.classes] }, () => declarations(w, body));
        else if (isScoped) enumerators();
      }),
    );
  });
  if (isEnum && !isScoped) enumerators();
  return value;
}

/** The type that a declaration starts with, if it is defined right there. */
export function definedType(w: Walk, type: SyntaxNode | undefined, fallback?: SyntaxNode): Expression | undefined {
  const body = type?.get("body");
  return body && typeDefinition(w, type!, body, fallback);
}

export function typeAlias(w: Walk, node: SyntaxNode, at: SyntaxNode, valueOf: () => Expression): void {
  if (w.functionDepth > 0 && w.current.kind !== Kind.Type)
    return void w.scope.declare(at.text, valueOf(), { type: true });
  const draft = w.declare({ name: at.text, kind: Kind.Type, at, node, flags: Flag.TypeAlias }, true);
  draft.typeParameters = w.template?.parameters ?? NONE;
  draft.value = w.within(draft, valueOf);
}

export function typedef(w: Walk, node: SyntaxNode): void {
  const [type, declarators] = [node.get("type"), node.all("declarator").map(declaratorOf)];
  const defined = definedType(w, type, declarators[0]?.name);
  const tag = type?.type.endsWith("_specifier") ? (type.get("name") ?? (defined && declarators[0]?.name)) : undefined;
  w.ignore(node);
  for (const each of declarators) {
    if (!each.name || each.name.text === tag?.text) continue;
    typeAlias(w, node, each.name, () => (each.function ? UNKNOWN : each.holding(defined ?? typeOf(w, type))));
  }
}
