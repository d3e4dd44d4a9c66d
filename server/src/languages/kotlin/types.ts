// Kotlin's types, parameters and annotations as expressions. Standard types go by Java's names, so that overloads and
// overrides compare across the two languages.
import { ParameterFlag, Use } from "../../facts/facts";
import {
  closure,
  type Expression,
  foreign,
  instance,
  member,
  named,
  NOTHING,
  parameter,
  record,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { Annotation } from "../jvm/texts";
import { arrayOf, type JvmWalk } from "../jvm/walk";
import { expression } from "./expressions";
import { nameOf, THIS } from "./names";
import { annotationText } from "./tokens";

const PRIMITIVE = /^(Int|Long|Short|Byte|Float|Double|Char|Boolean)(Array)?$/;
const BOXES: Readonly<Record<string, string>> = { Int: "Integer", Char: "Character" };
const MUTABLE = /^Mutable(?=(List|Set|Map|Collection|Iterable|Iterator|Entry)$)/;

export const isType = ({ type }: SyntaxNode): boolean =>
  /^(user|nullable|function|parenthesized|non_nullable)_type$/.test(type);
export const typeIn = (node: SyntaxNode | undefined): SyntaxNode | undefined => node?.children.find(isType);

/** The first child after a token. */
export function after(node: SyntaxNode, token: string): SyntaxNode | undefined {
  const at = node.children.findIndex(({ type }) => type === token);
  return at < 0 ? undefined : node.children[at + 1];
}

/** The type before the dot in `fun A.b()`, `val A.b` or `A.() -> B`. */
export function receiverTypeIn(node: SyntaxNode): SyntaxNode | undefined {
  return node.children.find((child, at) => isType(child) && node.children[at + 1]?.type === ".");
}

export const typeArgumentsOf = (w: JvmWalk, node: SyntaxNode, use = Use.Type): Expression[] | undefined =>
  node.find("type_arguments")?.namedChildren.map((projection) => typeOf(w, typeIn(projection), use));

function classOf(w: JvmWalk, node: SyntaxNode, use: Use, given?: readonly Expression[]): Expression {
  const parts = node.children.filter(({ type }) => type === "identifier");
  if (parts.length === 0) return UNKNOWN;
  const type = w.typeNamed(parts.map((part) => nameOf(part).replace(MUTABLE, "")));
  w.refer(use, type, parts.at(-1)!, given);
  return type;
}

function userType(w: JvmWalk, node: SyntaxNode, use: Use): Expression {
  const name = node.firstNamed?.text ?? "";
  const [, primitive, array] = PRIMITIVE.exec(name) ?? [];
  if (primitive && node.parent?.type === "nullable_type" && !array) return foreign(BOXES[primitive] ?? primitive);
  if (primitive) return array ? arrayOf(foreign(primitive.toLowerCase())) : foreign(primitive.toLowerCase());
  if (name === "Any") return foreign("Object");
  if (name === "Unit" || name === "Nothing") return NOTHING;
  const typeArguments = typeArgumentsOf(w, node);
  return name === "Array" ? arrayOf(typeArguments?.[0] ?? UNKNOWN) : instance(classOf(w, node, use), typeArguments);
}

/** A function type with a receiver is also a record that holds the receiver under `this`. */
function functionType(w: JvmWalk, node: SyntaxNode): Expression {
  const parameters = (node.find("function_type_parameters")?.namedChildren ?? []).map((each) =>
    parameter("", typeOf(w, isType(each) ? each : typeIn(each)), ParameterFlag.None),
  );
  const [type, receiver] = [closure(parameters, typeOf(w, after(node, "->"))), receiverTypeIn(node)];
  return receiver ? union([type, record([named(THIS, typeOf(w, receiver))])]) : type;
}

export function typeOf(w: JvmWalk, node: SyntaxNode | undefined, use = Use.Type): Expression {
  if (!node) return UNKNOWN;
  if (node.type === "user_type") return userType(w, node, use);
  return node.type === "function_type" ? functionType(w, node) : typeOf(w, typeIn(node), use);
}

export function typeParametersOf(w: JvmWalk, node: SyntaxNode): Expression[] {
  const constraints = node.find("type_constraints")?.namedChildren ?? [];
  return w.declareTypeParameters(
    (node.find("type_parameters")?.namedChildren ?? []).map((each) => {
      const name = each.find("identifier")?.text ?? "";
      const bound =
        typeIn(each) ?? typeIn(constraints.find((constraint) => constraint.find("identifier")?.text === name));
      // `Any` says only that it is not null.
      return [name, () => (bound?.text === "Any" ? UNKNOWN : typeOf(w, bound))];
    }),
  );
}

const modifierNodes = (node: SyntaxNode): SyntaxNode[] => node.find("modifiers")?.children ?? [];

export const hasModifier = (node: SyntaxNode, keyword: string): boolean =>
  modifierNodes(node).some(({ text }) => text === keyword);

/** The simple names of a declaration's annotations. */
export const annotationsOf = (node: SyntaxNode): string[] =>
  modifierNodes(node).flatMap(({ type, text }) =>
    type === "annotation" ? (/^@.*?(\w+)\s*(?:[(<]|$)/.exec(text)?.[1] ?? []) : [],
  );

/** Their arguments may be masked, so the constants and classes in them are read from the text. */
export function visitAnnotations(w: JvmWalk, node: SyntaxNode): void {
  const annotations = modifierNodes(node).filter(({ type }) => type === "annotation");
  w.annotate(annotations.map((annotation) => new Annotation(annotationText(annotation))));
  for (const annotation of annotations) {
    const names = annotationText(annotation).matchAll(/"(?:\\.|[^"\\])*"|\b[A-Z][\w.]*/g);
    for (const [position, { 0: text, index }] of [...names].entries()) {
      if (text.startsWith('"')) continue;
      const [first = "", ...rest] = text.split(".");
      const start = annotation.start + index;
      w.refer(position === 0 ? Use.Type : Use.Value, rest.reduce(member, w.name(first)), {
        start,
        end: start + text.length,
      });
    }
  }
}

/**
 * Declares the parameters of a function or a primary constructor too. With `mayInheritDefaults`, any of them may have
 * a default value that is written elsewhere.
 */
export function parametersOf(
  w: JvmWalk,
  list: SyntaxNode | undefined,
  mayInheritDefaults = false,
  use = Use.Type,
): Expression[] {
  const parameters: Expression[] = [];
  let later = ParameterFlag.None;
  for (const [at, node] of (list?.children ?? []).entries()) {
    const name = node.type.endsWith("parameter") ? node.find("identifier") : undefined;
    if (!name) continue;
    const siblings = list!.children;
    const modifiers = node.find("modifiers") ?? siblings[at - 1];
    const isRest = modifiers?.children.some(({ text }) => text === "vararg");
    const initial = after(node, "=") ?? (siblings[at + 1]?.type === "=" ? siblings[at + 2] : undefined);
    const type = typeOf(w, typeIn(node), use);
    expression(w, initial, type);
    w.declare(nameOf(name), isRest ? arrayOf(type) : type);
    const optional = initial || mayInheritDefaults ? ParameterFlag.Optional : ParameterFlag.None;
    parameters.push(parameter(nameOf(name), type, isRest ? ParameterFlag.Rest : optional | later));
    if (isRest) later = ParameterFlag.KeywordOnly;
  }
  return parameters;
}
