// C#'s classes, structs, interfaces, records, enums and delegates.
import { Flag, Kind, Use } from "../../facts/facts";
import {
  closure,
  type Expression,
  firstOf,
  instance,
  member,
  moduleNamed,
  named,
  record,
  UNKNOWN,
} from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { argumentsOf } from "./calls";
import { attributesOf } from "./expressions";
import { extensionBlock, fields, isActiveAttribute, method, parametersOf, property } from "./members";
import { CALL_SIGNATURE, typeKey } from "./names";
import { typeOf, typeParametersOf } from "./types";
import { hasModifier, type TypeContext, type Walk } from "./walk";

export const TYPE_DECLARATION = /^(class|struct|interface|record|enum|delegate)_declaration$/;

/** Defines a type, and for a generic one the name with its arity that finds it. */
function defineType(w: Walk, node: SyntaxNode, at: SyntaxNode): [type: Draft, key: string] {
  const key = typeKey(at.text, node.find("type_parameter_list")?.namedChildren.length ?? 0);
  // Even its own file finds a partial type through the namespace, so that all files mean the same part.
  const isPartial = hasModifier(node, "partial");
  const access = Flag.Exported | (isPartial ? Flag.OutwardOnly : 0);
  const flags = Flag.MembersInScope | (isPartial ? Flag.Partial : 0) | (key === at.text ? access : Flag.OutwardOnly);
  const type = w.define({ name: at.text, kind: Kind.Type, at, node: isPartial ? undefined : node, flags });
  if (key !== at.text) w.define({ name: key, kind: Kind.Alias, at, flags: access, value: w.definition(type) });
  return [type, key];
}

/** The parameters after a type's name make a constructor, and are in scope like fields. */
function primaryConstructor(w: Walk, node: SyntaxNode, at: SyntaxNode, { base }: TypeContext): void {
  const list = node.find("parameter_list");
  if (!list) return;
  const constructor = w.define({
    name: at.text,
    kind: Kind.Function,
    at,
    node: list,
    flags: Flag.Constructor | Flag.Unnamed,
  });
  w.within(constructor, () => {
    constructor.parameters = parametersOf(w, node);
    const bases = node.find("base_list");
    const given = bases?.find("argument_list") ?? bases?.find("primary_constructor_base_type")?.find("argument_list");
    if (given)
      w.refer(
        Use.Call,
        base,
        bases!.firstNamed!,
        argumentsOf(w, given, () => UNKNOWN),
      );
  });
  for (const { name, operand } of constructor.parameters) w.define({ name, kind: Kind.Value, at, value: operand });
}

export function typeDeclaration(w: Walk, node: SyntaxNode): void {
  const at = node.get("name");
  if (!at) return;
  const { enclosing, runsOnLoad } = w;
  const [type, key] = defineType(w, node, at);
  const isPartial = hasModifier(node, "partial");
  const itself = isPartial
    ? firstOf([member(enclosing?.itself ?? moduleNamed(w.notes.packageName ?? ""), key), w.definition(type)])
    : w.definition(type);
  const holder = isPartial
    ? w.define({ name: at.text, kind: Kind.Extension, at, node, value: itself, flags: Flag.MembersInScope })
    : type;
  const bases =
    node
      .find("base_list")
      ?.namedChildren.filter((each) => each.type !== "argument_list")
      .map((each) => each.get("type") ?? each) ?? [];
  w.runsOnLoad = false;
  w.block(() => {
    // The header sees the type's parameters but not its members.
    const { owner } = w;
    w.owner = holder;
    type.typeParameters = holder.typeParameters = typeParametersOf(w, node);
    holder.supertypes = node.type === "enum_declaration" ? [] : bases.map((base) => typeOf(w, base));
    if (attributesOf(w, node).some(isActiveAttribute)) type.flags |= Flag.Implicit;
    if (node.type === "delegate_declaration") type.supertypes = [signatureOf(w, node)];
    for (const hooks of w.hooks) hooks.declaration?.(node, holder);
    w.owner = owner;
    const context = (w.enclosing = {
      holder,
      itself,
      base: holder.supertypes[0]?.operand ?? UNKNOWN,
      isInterface: node.type === "interface_declaration",
    });
    w.within(holder, () => {
      if (node.type !== "delegate_declaration") primaryConstructor(w, node, at, context);
      const body = node.get("body");
      if (node.type === "enum_declaration") {
        for (const entry of body?.namedChildren ?? [])
          w.define({
            name: entry.get("name")?.text ?? "",
            kind: Kind.Value,
            at: entry,
            value: instance(itself),
            flags: Flag.Static,
          });
      } else if (body) members(w, body, context);
    });
  });
  // A subclass runs the tests that it inherits.
  if (bases.length > 0 && /Tests?$/.test(at.text) && !hasModifier(node, "abstract")) w.file.flags |= Flag.Test;
  Object.assign(w, { enclosing, runsOnLoad });
}

const signatureOf = (w: Walk, delegate: SyntaxNode): Expression =>
  record([named(CALL_SIGNATURE, closure(parametersOf(w, delegate), typeOf(w, delegate.get("type"))))]);

function members(w: Walk, body: SyntaxNode, context: TypeContext): void {
  const visit = (node: SyntaxNode): void => {
    if (TYPE_DECLARATION.test(node.type)) typeDeclaration(w, node);
    else if (/^(method|constructor|destructor|(conversion_)?operator)_declaration$/.test(node.type))
      method(w, node, context);
    else if (/^(property|indexer|event)_declaration$/.test(node.type)) property(w, node, context);
    else if (node.type === "extension_declaration") extensionBlock(w, node, context);
    else if (node.type.endsWith("field_declaration")) fields(w, node, context);
    else if (node.type === ERROR) w.broken(node, visit);
    else if (/^preproc_(if|elif|else)/.test(node.type)) node.namedChildren.forEach(visit);
    else if (/^preproc_(region|endregion|pragma)/.test(node.type)) w.ignore(node);
  };
  body.namedChildren.forEach(visit);
}
