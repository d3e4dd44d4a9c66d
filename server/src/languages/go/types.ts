// Go's types as expressions. Pointers are their targets; slices, maps, channels and several results are records.
import { Flag, Kind, ParameterFlag, Use } from "../../facts/facts";
import {
  closure,
  type Expression,
  foreign,
  instance,
  member,
  named,
  NONE,
  NOTHING,
  parameter,
  record,
  spread,
  typeParameter,
  UNKNOWN,
} from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { expression } from "./expressions";
import { ELEMENT, RANGE_VARIABLES } from "./names";
import type { Walk } from "./walk";

const BASIC = /^(u?int(8|16|32|64)?|uintptr|float(32|64)|complex(64|128)|string|bool|byte|rune|error|any|comparable)$/;
const SYNONYMS: Readonly<Record<string, string>> = { byte: "uint8", rune: "int32" };
export const INTEGER = foreign("int");

export const isBasicType = (name: string): boolean => BASIC.test(name);

function collection(element: Expression, key = INTEGER): Expression {
  return record([named(ELEMENT, element), named(RANGE_VARIABLES[0], key), named(RANGE_VARIABLES[1], element)]);
}

/** The name in `T`, `*T`, `T[A]` or `pkg.T`. */
export function nameOfType(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type === "generic_type") return nameOfType(node.get("type"));
  if (node?.type === "pointer_type" || node?.type === "parenthesized_type") return nameOfType(node.firstNamed);
  return node?.type === "qualified_type" ? node.get("name") : node?.type === "type_identifier" ? node : undefined;
}

/** Refers to a named type. Where types and values look alike, the grammar gives an expression's nodes. */
function typeReference(w: Walk, node: SyntaxNode, use: Use): Expression {
  const name = node.get("name") ?? node.get("field") ?? node;
  const qualifier = node.get("package") ?? node.get("operand");
  const type = qualifier ? member(w.name(qualifier.text), name.text) : w.name(name.text);
  w.refer(use, type, name);
  return type;
}

/** `use` is `Use.Value` where the mention makes a zero value of the type. */
export function typeOf(w: Walk, node: SyntaxNode | undefined, use = Use.Type): Expression {
  switch (node?.type) {
    case "type_identifier":
    case "identifier":
      if (isBasicType(node.text) && !w.scope.find(node.text)) return foreign(SYNONYMS[node.text] ?? node.text);
      return instance(typeReference(w, node, use));
    case "qualified_type":
    case "selector_expression":
      return instance(typeReference(w, node, use));
    case "generic_type": {
      const given = node.get("type_arguments")?.namedChildren.map((each) => typeOf(w, each, use));
      return instance(typeReference(w, node.get("type")!, use), given);
    }
    case "index_expression":
      return instance(typeReference(w, node.get("operand")!, use), [typeOf(w, node.get("index"), use)]);
    case "pointer_type":
    case "unary_expression":
    case "parenthesized_type":
    case "parenthesized_expression":
    case "negated_type":
      return typeOf(w, node.firstNamed, use === Use.Value && node.type === "pointer_type" ? Use.Type : use);
    case "type_elem":
    case "type_constraint": {
      const terms = node.namedChildren.map((term) => typeOf(w, term, use));
      return terms.length === 1 ? terms[0]! : UNKNOWN;
    }
    case "array_type":
    case "slice_type":
    case "implicit_length_array_type":
      expression(w, node.get("length"));
      return collection(typeOf(w, node.get("element"), use));
    case "map_type":
      return collection(typeOf(w, node.get("value"), use), typeOf(w, node.get("key")));
    case "channel_type": {
      const element = typeOf(w, node.get("value"));
      return collection(element, element);
    }
    case "function_type":
      return w.block(() => closure(parametersOf(w, node.get("parameters")), resultOf(w, node)));
    case "struct_type":
      return anonymousStruct(w, node, use);
    case "interface_type":
      return node.firstNamed ? anonymousInterface(w, node) : foreign("any");
    default:
      return UNKNOWN;
  }
}

function anonymousStruct(w: Walk, node: SyntaxNode, use: Use): Expression {
  const entries = (node.firstNamed?.namedChildren ?? []).flatMap((field) => {
    const [type, names] = [typeOf(w, field.get("type"), use), field.all("name")];
    if (names.length > 0) return names.map((name) => named(name.text, type));
    return [spread(type), named(nameOfType(field.get("type"))?.text ?? "", type)];
  });
  return record(entries);
}

function anonymousInterface(w: Walk, node: SyntaxNode): Expression {
  const draft = w.define({ name: "interface", kind: Kind.Type, at: node.children[0]!, flags: Flag.Local });
  w.within(draft, () => interfaceMembers(w, draft, node));
  return instance(w.definition(draft));
}

export function interfaceMembers(w: Walk, type: Draft, node: SyntaxNode): void {
  type.flags |= Flag.ImplicitlyImplemented;
  for (const element of node.namedChildren) {
    const name = element.get("name");
    if (!name) {
      type.supertypes.push(typeOf(w, element));
      continue;
    }
    const method = w.define({ name: name.text, kind: Kind.Function, at: name, node: element, flags: Flag.Abstract });
    w.within(method, () => {
      method.parameters = parametersOf(w, element.get("parameters"));
      method.value = resultOf(w, element);
    });
  }
}

export function typeParametersOf(w: Walk, node: SyntaxNode): readonly Expression[] {
  return (node.get("type_parameters")?.namedChildren ?? []).flatMap((declaration) => {
    const locals = declaration
      .all("name")
      .map(({ text }) => [text, w.scope.declare(text, undefined, { type: true })] as const);
    const bound = typeOf(w, declaration.get("type"));
    return locals.map(([name, local]) => (local.values[0] = typeParameter(name, bound)));
  });
}

/** Names come into scope only after the whole signature: in `func(url url.URL)`, the type is in a package. */
export type Declarations = [name: string, value: Expression][];

export function parametersOf(
  w: Walk,
  list: SyntaxNode | undefined,
  declared: Declarations = [],
  use = Use.Type,
): readonly Expression[] {
  if (!list) return NONE;
  return list.namedChildren.flatMap((declaration) => {
    const names = declaration.all("name").map(({ text }) => text);
    const type = typeOf(w, declaration.get("type"), names.length > 0 ? use : Use.Type);
    const isRest = declaration.type === "variadic_parameter_declaration";
    for (const name of names) declared.push([name, isRest ? collection(type) : type]);
    const flags = isRest ? ParameterFlag.Rest : ParameterFlag.None;
    return (names.length > 0 ? names : [""]).map((name) => parameter(name, type, flags));
  });
}

export function resultOf(w: Walk, signature: SyntaxNode, declared?: Declarations): Expression {
  const result = signature.get("result");
  if (result?.type !== "parameter_list") return result ? typeOf(w, result) : NOTHING;
  const types = parametersOf(w, result, declared, declared ? Use.Value : Use.Type).map(({ operand }) => operand!);
  return types.length === 1 ? types[0]! : record(types.map((type, position) => named(String(position), type)));
}
