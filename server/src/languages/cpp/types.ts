// Names, types and declarators. A pointer, a reference or an array of a class counts as that class.
import { Op, ParameterFlag, Use } from "../../facts/facts";
import { type Expression, foreign, instance, NONE, parameter, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import type { Walk } from "./walk";

export interface Name {
  path: string[];
  /** The last identifier. */
  at: SyntaxNode;
  templateArguments: SyntaxNode | undefined;
  /** The parts before the last. */
  qualifiers: SyntaxNode[];
}

export function nameOf(node: SyntaxNode): Name {
  const [path, qualifiers]: [string[], SyntaxNode[]] = [[], []];
  let last = node;
  while (last.type === "qualified_identifier" && last.get("name")) {
    const scope = last.get("scope");
    path.push((scope?.get("name") ?? scope)?.text ?? "");
    if (scope) qualifiers.push(scope);
    last = last.all("name").at(-1)!;
  }
  if (last.type === "dependent_name") last = last.lastNamed ?? last;
  const isTemplate = last.type.startsWith("template_");
  const at = isTemplate ? (last.get("name") ?? last) : last;
  const text = at.type === "operator_cast" ? `operator ${at.get("type")?.text}` : at.text.replaceAll(/\s/g, "");
  return { path: [...path, text], at, qualifiers, templateArguments: isTemplate ? last.get("arguments") : undefined };
}

export const typeArgumentsOf = (w: Walk, list: SyntaxNode | undefined): readonly Expression[] =>
  list?.namedChildren.map((each) => typeOf(w, each)) ?? NONE;

export const isNamedType = ({ type }: SyntaxNode): boolean =>
  type === "type_identifier" || type === "qualified_identifier" || type === "template_type";

/** Some value of a type. With `Use.Call`, one that is made here from `given`. */
export function typeOf(w: Walk, node: SyntaxNode | undefined, use = Use.Type, given = NONE): Expression {
  if (!node) return UNKNOWN;
  if (isNamedType(node) || node.type === "identifier") {
    const { path, at, templateArguments } = nameOf(node);
    const target = w.lookUp(path, true);
    w.refer(use, target, at, given);
    return instance(target, typeArgumentsOf(w, templateArguments));
  }
  switch (node.type) {
    case "primitive_type":
    case "sized_type_specifier":
      return foreign(node.text.replaceAll(/\s+/g, " ").replace(/ int$/, ""));
    case "type_descriptor":
      return declaratorOf(node.get("declarator")).holding(typeOf(w, node.get("type")));
    case "dependent_type":
      return typeOf(w, node.lastNamed);
    case "struct_specifier":
    case "class_specifier":
    case "union_specifier":
    case "enum_specifier":
      return typeOf(w, node.get("name"), use, given);
    default:
      return UNKNOWN;
  }
}

export const pointerTo = (type: Expression): Expression => (type.op === Op.Foreign ? foreign(`${type.name}*`) : type);

export class Declarator {
  name: SyntaxNode | undefined = undefined;
  /** The declarator with the parameters, when a function is declared and not a pointer to one. */
  function: SyntaxNode | undefined = undefined;
  isFunctionPointer = false;
  pointers = 0;
  /** It declares no object of the type itself. */
  isIndirect = false;
  initializer: SyntaxNode | undefined = undefined;
  readonly sizes: SyntaxNode[] = [];

  holding(type: Expression): Expression {
    if (this.isFunctionPointer) return UNKNOWN;
    return Array.from({ length: this.pointers }).reduce<Expression>(pointerTo, type);
  }
}

export function declaratorOf(outermost: SyntaxNode | undefined): Declarator {
  const found = new Declarator();
  for (let node = outermost; node;) {
    const { type } = node;
    if (!type.endsWith("_declarator") || type === "structured_binding_declarator") {
      found.name = node;
      const cast = type === "qualified_identifier" ? nameOf(node).at : node;
      if (cast.type === "operator_cast") found.function = cast.get("declarator");
      break;
    }
    if (type === "init_declarator") found.initializer = node.get("value");
    else if (type.endsWith("function_declarator")) found.function = node;
    else if (/pointer|array|reference/.test(type)) {
      if (found.function) [found.isFunctionPointer, found.function] = [true, undefined];
      if (!type.includes("reference")) found.pointers++;
      found.isIndirect ||= !type.includes("array");
      found.sizes.push(...node.all("size"));
    }
    const isWrapper = /reference|parenthesized|variadic/.test(type);
    node =
      node.get("declarator") ??
      (isWrapper ? node.lastNamed : type === "attributed_declarator" ? node.firstNamed : undefined);
  }
  return found;
}

/** Declares them in the current scope. `visit` is given each default value. */
export function parametersOf(w: Walk, list: SyntaxNode | undefined, visit: (value: SyntaxNode) => void): Expression[] {
  return (list?.children ?? []).flatMap((node) => {
    if (node.type === "...") return [parameter("", UNKNOWN, ParameterFlag.Rest)];
    if (!node.type.endsWith("parameter_declaration") || node.text === "void") return [];
    const declarator = declaratorOf(node.get("declarator"));
    const [type, fallback] = [declarator.holding(typeOf(w, node.get("type"))), node.get("default_value")];
    if (fallback) visit(fallback);
    if (declarator.name) w.scope.declare(declarator.name.text, type);
    // In `f(this Self& self)`, whose keyword is masked, it is the receiver.
    if (/^\(\s*this\s/.test(w.source.slice(list!.start, node.start)) && node === list!.firstNamed) return [];
    const rest = node.type.startsWith("variadic") ? ParameterFlag.Rest : ParameterFlag.None;
    return [parameter(declarator.name?.text ?? "", type, fallback ? ParameterFlag.Optional : rest)];
  });
}
