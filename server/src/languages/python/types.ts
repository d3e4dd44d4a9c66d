// Annotations. A type is read as some value of that type.
import { ParameterFlag, Use } from "../../facts/facts";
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
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { expression } from "./expressions";
import { STANDARD_TYPES } from "./prelude";
import { bare, dottedName, lastName, literalText, NUMBER, STRING, tupleOf, type Walk } from "./walk";

const STANDARD_ORIGIN =
  /^((typing|typing_extensions|collections|contextlib|builtins|weakref|queue|asyncio|types)\.|\w+$)/;
/** Each of these is its first argument. */
const QUALIFIERS = new Set([
  "Optional",
  "Annotated",
  "Final",
  "ClassVar",
  "Required",
  "NotRequired",
  "ReadOnly",
  "InitVar",
]);

/** Refers to each part of a dotted name. */
export function mention(w: Walk, node: SyntaxNode, use = Use.Type): Expression {
  const [first, ...rest] = node.type === "identifier" ? [node] : node.namedChildren;
  let target = first!.type === "identifier" ? w.variable(first!.text) : mention(w, first!);
  for (const name of rest) target = member(target, name.text);
  if (!w.isSilent) w.refer(use, target, w.quotation ?? rest.at(-1) ?? first!);
  return target;
}

/** The name under which `typing` or a like module provides this; "" for a class of the file's own. */
export function specialName(w: Walk, node: SyntaxNode | undefined): string {
  const name = w.qualified(node);
  // The prelude declares `tuple`, and uses its special form too.
  return w.module.members.has(name) && name !== "tuple" ? "" : lastName(name);
}

export function typeOf(w: Walk, written: SyntaxNode): Expression {
  const node = bare(written);
  switch (node.type) {
    case "none":
      return NOTHING;
    case "string":
      return quoted(w, node);
    case "union_type":
    case "binary_operator":
      return union(node.namedChildren.map((side) => typeOf(w, side)));
    case "generic_type":
      return namedType(w, node.children[0]!, node.lastNamed!.namedChildren);
    case "subscript":
      return namedType(w, node.children[0]!, node.all("subscript"));
    default:
      return namedType(w, node, []);
  }
}

function quoted(w: Walk, node: SyntaxNode): Expression {
  const text = literalText(node);
  const tree = text && !w.quotation ? w.parse(`(${text})`) : undefined;
  const inner = tree?.errors.length === 0 ? tree.root.firstNamed?.firstNamed : undefined;
  return inner ? w.using({ quotation: node }, () => typeOf(w, inner)) : UNKNOWN;
}

/** Visits what is not a type. In a quotation it has no place in the file. */
function notAType(w: Walk, node: SyntaxNode): Expression {
  if (!w.quotation && !w.isSilent) expression(w, node);
  return UNKNOWN;
}

function namedType(w: Walk, head: SyntaxNode, written: readonly SyntaxNode[]): Expression {
  const dotted = dottedName(head);
  if (dotted === undefined) return notAType(w, head);
  const declared = w.scope.find(dotted);
  if (declared?.type) return w.name(dotted);
  const type = mention(w, head);
  const bound = w.typeVariables.get(dotted);
  if (bound) {
    w.mentionedVariables.set(dotted, typeParameter(dotted, bound));
    return w.mentionedVariables.get(dotted)!;
  }
  const special = specialForm(w, specialName(w, head), written);
  if (special) return special;
  const given = written.map((each) => typeOf(w, each));
  const standard = STANDARD_ORIGIN.test(w.qualified(head)) ? STANDARD_TYPES.get(specialName(w, head)) : undefined;
  // Anything with the right methods is passed as a file.
  if (standard === "IO") return union([foreign(standard), UNKNOWN]);
  return standard ? foreign(standard, given) : instance(type, given);
}

function specialForm(w: Walk, name: string, written: readonly SyntaxNode[]): Expression | undefined {
  const [first, second] = written.map(bare);
  if (name === "Any" || name === "object" || name === "TypeAlias") return UNKNOWN;
  if (name === "NoReturn" || name === "Never") return NOTHING;
  if (name === "Self") return w.enclosingClass ? w.receiver(w.enclosingClass.draft) : UNKNOWN;
  if (!first) return QUALIFIERS.has(name) || name === "type" || name === "Callable" ? UNKNOWN : undefined;
  if (QUALIFIERS.has(name)) {
    for (const metadata of written.slice(1)) notAType(w, metadata);
    return typeOf(w, first);
  }
  switch (name) {
    case "Union":
      return union(written.map((each) => typeOf(w, each)));
    case "Literal":
      for (const each of written) notAType(w, each);
      return STRING;
    case "TypeGuard":
    case "TypeIs":
      typeOf(w, first);
      return NUMBER;
    case "type":
    case "Type": {
      const made = typeOf(w, first);
      // Its members are looked up as an instance's, so that calls of class methods reach their overrides.
      return record([spread(made), named("__call__", closure(NONE, made))]);
    }
    case "Callable": {
      const taken = first.type === "list" ? first.namedChildren.map((each) => typeOf(w, each)) : NONE;
      return closure(
        taken.map((each) => parameter("", each, ParameterFlag.None)),
        second ? typeOf(w, second) : UNKNOWN,
      );
    }
    case "tuple":
    case "Tuple":
      return second?.type === "ellipsis"
        ? foreign("tuple", [typeOf(w, first)])
        : tupleOf(written.map((each) => typeOf(w, each)));
    default:
      return undefined;
  }
}

/** The second argument of `isinstance`, or what `except` catches. */
export function instanceOfAny(w: Walk, written: SyntaxNode): Expression {
  const node = bare(written);
  return node.type === "tuple" ? union(node.namedChildren.map((each) => instanceOfAny(w, each))) : typeOf(w, node);
}

/** Whether an assigned value is a type: `Optional[A]`, `list[A]`, `A | None`. */
export function looksLikeType(w: Walk, written: SyntaxNode): boolean {
  const node = bare(written);
  if (node.get("operator")?.type === "|")
    return node.namedChildren.every(
      (side) =>
        side.type === "none" || /(^|\.)[A-Z]\w*[a-z]\w*$/.test(dottedName(side) ?? "") || looksLikeType(w, side),
    );
  const name = node.type === "subscript" ? specialName(w, node.children[0]) : "";
  return QUALIFIERS.has(name) || STANDARD_TYPES.has(name) || /^(Union|Callable|[Tt]ype)$/.test(name);
}

/** Declares `[T, U: Bound]` in the current scope. */
export function declareTypeParameters(w: Walk, list: SyntaxNode | undefined): Expression[] {
  return (list?.namedChildren ?? []).map((item) => {
    const written = bare(item);
    const name = (written.firstNamed ?? written).text;
    const declared = typeParameter(
      name,
      written.type === "constrained_type" ? instanceOfAny(w, written.lastNamed!) : UNKNOWN,
    );
    w.scope.declare(name, declared, { type: true });
    return declared;
  });
}
