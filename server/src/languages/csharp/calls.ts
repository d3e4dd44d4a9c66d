// C#'s calls and `new`, with their arguments.
import { Op, ReferenceFlag, TYPE_ARGUMENT, Use } from "../../facts/facts";
import {
  call,
  construct,
  content,
  expected,
  type Expression,
  firstOf,
  ifHas,
  member,
  named,
  typeParameter,
  UNKNOWN,
} from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { expression, place } from "./expressions";
import { extensionKey } from "./names";
import { elementOf, STRING, typeArgumentsOf, typeNamed, typeOf } from "./types";
import type { Walk } from "./walk";

/** `expecting` says, from the arguments so far, what the next must be, which tells a lambda what it receives. */
export function argumentsOf(
  w: Walk,
  list: SyntaxNode | undefined,
  expecting: (given: Expression[]) => Expression,
): Expression[] {
  const { stores } = w;
  w.stores = false;
  const given: Expression[] = [];
  for (const argument of list?.namedChildren ?? []) {
    const [label, written] = [argument.get("name"), argument.children.at(-1)];
    const takesContext = /^(lambda|anonymous_method|declaration|implicit_object_creation)_expression$/.test(
      written?.type ?? "",
    );
    const value = expression(w, written, takesContext && !label ? expecting([...given]) : UNKNOWN);
    given.push(label ? named(label.text, value) : value);
  }
  w.stores = stores;
  return given;
}

export function invocation(w: Walk, node: SyntaxNode): Expression {
  const callee = node.get("function");
  if (callee?.text === "nameof") return STRING;
  const found = callee && place(w, callee, true);
  if (!found)
    return call(
      expression(w, callee),
      argumentsOf(w, node.get("arguments"), () => UNKNOWN),
    );
  const { target, at, name, receiver } = found;
  const types = typeArgumentsOf(w, name);
  // An extension method is called only when the receiver has no member of that name.
  const extension = w.name(extensionKey(at.text));
  const either = (own: Expression, extended: Expression): Expression =>
    receiver ? firstOf([ifHas(receiver, at.text, own), extended]) : own;
  const given = argumentsOf(w, node.get("arguments"), (plain) =>
    either(
      expected(call(target, plain, types), plain.length),
      expected(call(extension, [receiver ?? UNKNOWN, ...plain], types), plain.length + 1),
    ),
  );
  const typed = types.map(() => typeParameter(TYPE_ARGUMENT));
  w.refer(Use.Call, target, at, [...given, ...typed]);
  for (const hooks of w.hooks) hooks.call?.(node, at, types);
  if (!receiver) return call(target, given, types);
  const all = [content(receiver), ...given];
  const { referenceFlags } = w;
  w.referenceFlags |= ReferenceFlag.MustFit;
  w.refer(Use.Call, firstOf([ifHas(receiver, at.text, STRING), extension]), at, [...all, ...typed]);
  // The receiver's own method may not take these arguments.
  w.referenceFlags |= ReferenceFlag.Uncertain;
  w.refer(Use.Call, ifHas(receiver, at.text, extension), at, [...all, ...typed]);
  w.referenceFlags = referenceFlags;
  return either(call(target, given, types), call(extension, all, types));
}

export function creation(w: Walk, node: SyntaxNode, wanted: Expression): Expression {
  const written = node.get("type");
  const type = written ? typeNamed(w, written) : wanted.op === Op.Instance ? wanted.operand! : UNKNOWN;
  const given = argumentsOf(w, node.find("argument_list"), (plain) => expected(construct(type, plain), plain.length));
  if (!written) w.refer(Use.Call, type, node.children[0]!, given);
  const made = written ? typeOf(w, written, Use.Call, given) : wanted;
  for (const entry of node.find("initializer_expression")?.namedChildren ?? []) {
    const key =
      entry.type === "assignment_expression" && entry.get("left")?.type === "identifier"
        ? entry.get("left")!
        : undefined;
    if (key) w.refer(Use.Write, member(made, key.text), key);
    expression(w, key ? entry.get("right") : entry, key ? content(member(made, key.text)) : elementOf(made));
  }
  return made;
}
