// Structs, enums, traits and `impl` blocks.
import { Flag, Kind, Op, Use } from "../../facts/facts";
import {
  closure,
  type Expression,
  instance,
  named,
  NONE,
  record,
  typeParameter,
  UNKNOWN,
} from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { flagsOfAttributes, isInert, visitAttributes } from "./attributes";
import { broken, expression } from "./expressions";
import { defineItem, items } from "./items";
import { conversionName, fieldName, variantName } from "./names";
import { segmentsOf } from "./paths";
import { STANDARD_TYPES } from "./prelude";
import { isPlainTrait } from "./standard-members";
import { boundsOf, declareTypeParameters, typeArgumentNodes, typeOf } from "./types";
import { isAttribute, nameOf, partsOf, type Walk } from "./walk";

const NO_ASSOCIATED_TYPES = new Map<string, Expression>();
/** The associated type that the prelude's trait of this name takes as its argument. */
const TRAIT_ARGUMENTS: Readonly<Record<string, string>> = { Iterator: "Item", IntoIterator: "Item", Future: "Output" };

/** Fields have no text of their own: a change to one is a change to the type. */
function fields(w: Walk, type: Draft, parent: Draft, list: SyntaxNode | undefined): Expression[] {
  innerAttributes(w, type, list);
  const declared = list?.type === "ordered_field_declaration_list" ? list.all("type") : partsOf(list);
  return declared.map((field, position) => {
    const at = field.type === "field_declaration" ? field.get("name") : undefined;
    const value = typeOf(w, at ? field.get("type") : field);
    const name = fieldName(at ? nameOf(at) : position);
    w.define({ name, kind: Kind.Value, at: at ?? field, parent, value });
    return named(name, value);
  });
}

function innerAttributes(w: Walk, type: Draft, list: SyntaxNode | undefined): void {
  const attributes = list?.children.filter(isAttribute) ?? [];
  for (const each of attributes.filter(isInert)) w.ignore(each);
  visitAttributes(w, type, attributes);
}

export function dataType(w: Walk, node: SyntaxNode, attributes: readonly SyntaxNode[]): void {
  defineItem(w, node, attributes, Kind.Type, Flag.None, (draft) => {
    const path = w.definition(draft);
    const value = instance(path, draft.typeParameters);
    const body = node.get("body");
    w.using({ self: { value, path, associated: NO_ASSOCIATED_TYPES } }, () => {
      if (node.type !== "enum_item") return void fields(w, draft, draft, body);
      innerAttributes(w, draft, body);
      for (const variant of partsOf(body)) {
        const [at, list] = [variant.get("name"), variant.get("body")];
        if (!at) continue;
        const made = list?.type === "ordered_field_declaration_list" ? closure(NONE, instance(path)) : instance(path);
        const own = w.define({ name: nameOf(at), kind: Kind.Value, at, value: made, flags: Flag.Static });
        const held = record(fields(w, draft, own, list));
        if (list && draft.typeParameters.length > 0)
          w.define({ name: variantName(own.name), kind: Kind.Value, at, value: held });
        expression(w, variant.get("value"));
        // Whoever uses a variant depends on the whole enum.
        w.within(own, () => w.refer(Use.Type, path, at));
      }
    });
  });
}

export function trait(w: Walk, node: SyntaxNode, attributes: readonly SyntaxNode[]): void {
  defineItem(w, node, attributes, Kind.Type, Flag.None, (draft) => {
    w.using({ self: { value: w.receiver(draft), path: undefined, associated: NO_ASSOCIATED_TYPES } }, () => {
      draft.supertypes = boundsOf(w, node.get("bounds"));
      items(w, node.get("body")?.children ?? []);
    });
  });
}

function withoutReferences(type: SyntaxNode): SyntaxNode {
  const inner =
    type.type === "reference_type" ? type.get("type") : type.type === "dynamic_type" ? type.get("trait") : undefined;
  return inner ? withoutReferences(inner) : type;
}

export function implementation(w: Walk, node: SyntaxNode, attributes: readonly SyntaxNode[]): void {
  const [written, implemented, body] = [node.get("type"), node.get("trait"), node.get("body")];
  if (!written) return broken(w, node);
  const type = withoutReferences(written);
  const last = segmentsOf(type).at(-1);
  const name = (last?.name ?? type.text).replace(/\s+/g, "");
  const flags = (flagsOfAttributes(attributes) & ~Flag.MayRunOnLoad) | (implemented ? Flag.Override : Flag.None);
  const draft = w.define({ name, kind: Kind.Extension, at: last ?? type, node, flags });
  w.within(draft, () => {
    visitAttributes(w, draft, attributes);
    const declared = declareTypeParameters(w, node);
    const value = typeOf(w, type);
    const isParameter = declared.some((each) => each.name === name);
    // The standard types implement far more than is seen, so a call on one is never surely this `impl`'s.
    const isForeign =
      implemented && (value.op !== Op.Instance || (STANDARD_TYPES.has(name) && !w.declaredTypes.has(name)));
    draft.value = isParameter || isForeign ? UNKNOWN : value;
    // They are bound by position to the type's own arguments.
    draft.typeParameters = typeArgumentNodes(last?.typeArguments).map(
      ({ text }) => declared.find((each) => each.name === text) ?? typeParameter(""),
    );

    const associated = new Map<string, Expression>();
    const self = { value, path: draft.value === UNKNOWN ? undefined : value.operand, associated };
    w.using({ self, itemScope: undefined }, () => {
      for (const each of partsOf(body))
        if (each.type === "type_item") associated.set(each.get("name")?.text ?? "", typeOf(w, each.get("type")));
      if (implemented) draft.supertypes = supertypesFrom(w, implemented, associated);
      items(w, body?.children ?? []);
      if (isForeign && !isParameter) offerConversion(w, draft, implemented);
    });
  });
}

/** `f64::from(number)` names nothing of the repository but through its argument, so the argument's type offers it. */
function offerConversion(w: Walk, implementation: Draft, implemented: SyntaxNode): void {
  const [source] = typeArgumentNodes(implemented.get("type_arguments")).map(withoutReferences);
  const [at, method] = [segmentsOf(source).at(-1), w.lastFunction];
  if (!at || method?.parent !== implementation || !method.name.endsWith("from")) return;
  const parent = w.define({
    name: at.name,
    kind: Kind.Extension,
    at,
    value: typeOf(w, source),
    parent: implementation.parent,
  });
  w.define({
    name: conversionName(implementation.name, method.name),
    kind: Kind.Alias,
    at,
    parent,
    value: w.definition(method),
  });
}

function supertypesFrom(w: Walk, implemented: SyntaxNode, associated: ReadonlyMap<string, Expression>): Expression[] {
  const name = segmentsOf(implemented).at(-1)?.name ?? "";
  const supertype = typeOf(w, implemented);
  const argument = associated.get(TRAIT_ARGUMENTS[name] ?? "");
  if (argument && supertype.operand) return [instance(supertype.operand, [argument])];
  // A foreign type may hand on the methods of its arguments, but `From<Order>` gives none of `Order`'s.
  if (
    isPlainTrait(name) &&
    !STANDARD_TYPES.has(name) &&
    name !== "Deref" &&
    supertype.op === Op.Instance &&
    supertype.operand
  )
    return [instance(supertype.operand, [])];
  const target = name === "Deref" ? associated.get("Target") : undefined;
  return target ? [supertype, target] : [supertype];
}
