// What a name may mean in Kotlin, in the order in which the compiler tries: members before extensions, and inner
// receivers before outer ones. Implicit receivers are locals called `this`.
import { Op } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import { applicable, candidates, type Expression, firstOf, member, NOTHING, UNKNOWN } from "../../syntax/expressions";
import { Scope } from "../../syntax/scope";
import type { SyntaxNode } from "../../syntax/tree";
import { capitalised } from "../jvm/annotations";
import type { JvmWalk } from "../jvm/walk";

export const THIS = "this";
/** Each one multiplies the size of every name inside it. */
const MAX_RECEIVERS = 5;
const FILE_SCOPE = new Scope(undefined, 0);

export const nameOf = ({ text }: SyntaxNode): string => (text.startsWith("`") ? text.slice(1, -1) : text);

/** Innermost first. */
function receivers(w: JvmWalk): Expression[] {
  const found: Expression[] = [];
  for (let scope: Scope | undefined = w.scope; scope && found.length < MAX_RECEIVERS; scope = scope.parent)
    found.push(...(scope.own(THIS)?.values ?? []));
  return found;
}

/** A lambda's receiver has no value when its function type has none. */
export function self(w: JvmWalk): Expression {
  const all = receivers(w);
  return all.length === 0 ? UNKNOWN : all[0]!.op === Op.IfHas ? firstOf([...all, UNKNOWN]) : all[0]!;
}

export function declareReceiver(w: JvmWalk, receiver: Expression, label = ""): void {
  w.declare(THIS, receiver);
  if (label) w.scope.declare(`${THIS}@${label}`, receiver);
}

/** A class's member of the same name does not hide what the file's top level has. */
function topLevel(w: JvmWalk, key: string): Expression {
  const name = w.name(key);
  name.scope = FILE_SCOPE;
  return name;
}

const inScope = (w: JvmWalk, key: string): Expression[] => [w.name(key), topLevel(w, key)];
const extensions = (w: JvmWalk, key: string): Expression[] => [
  ...receivers(w).map((each) => member(each, key)),
  ...inScope(w, key),
];

/** A name with no receiver. `keys` are what it may be declared as, and `otherwise` is what it is when it is not. */
function implicit(
  w: JvmWalk,
  keys: readonly string[],
  otherwise: Expression,
  given?: readonly Expression[],
): Expression {
  const [key] = keys as [string];
  const [all, functions] = [receivers(w), extensions(w, key)];
  const alternatives = all.flatMap((each) => [...keys.map((name) => member(each, name)), applicable(each, functions)]);
  return candidates(key, [...alternatives, ...keys.flatMap((name) => inScope(w, name)), otherwise], given);
}

export function variableNamed(w: JvmWalk, name: string): Expression {
  const isPlain = w.scope.find(name) !== undefined || /^[A-Z]/.test(name) || receivers(w).length === 0;
  return isPlain ? w.name(name) : implicit(w, [name], w.name(name));
}

/** A function, a class, or a variable that holds a function. With no `given`, any overload. */
export function calleeNamed(w: JvmWalk, name: string, given?: readonly Expression[]): Expression {
  const key = methodKey(name);
  const local = w.scope.find(name);
  if (local?.alias || local?.values.some(({ op }) => op === Op.Function || op === Op.Union)) return w.name(name);
  if (/^[A-Z]/.test(name)) return candidates(key, [w.name(key), w.name(name), w.name(name)], given);
  // What nothing declares may be a member of a receiver whose type is not known.
  const [innermost] = receivers(w);
  const otherwise = local || !innermost || innermost.op === Op.This ? w.name(name) : member(innermost, key);
  const found = implicit(w, [key, name], otherwise, given);
  return w.scope.find(key)
    ? candidates(key, [w.name(key), applicable(self(w), [w.name(key)]), found, otherwise], given)
    : found;
}

/** `isOperator` is for syntax that mostly means no call at all, so an unknown receiver gives no edge. */
export function methodOf(
  w: JvmWalk,
  receiver: Expression,
  name: string,
  given?: readonly Expression[],
  isOperator = false,
): Expression {
  const key = methodKey(name);
  const own = member(receiver, key);
  const others = isOperator ? [NOTHING] : [member(receiver, name), own];
  return candidates(key, [own, applicable(receiver, extensions(w, key)), ...others], given);
}

/** The Java method that a property's name stands for. */
export const accessorKey = (name: string, isWrite: boolean): string =>
  methodKey(
    /^is[A-Z]/.test(name) ? (isWrite ? `set${name.slice(2)}` : name) : (isWrite ? "set" : "get") + capitalised(name),
  );

/** A Java accessor comes before the private field behind it. */
export function propertyOf(w: JvmWalk, receiver: Expression, name: string, isWrite: boolean): Expression {
  const own = member(receiver, name);
  if (/^[A-Z]/.test(name)) return own;
  const accessor = receiver.op === Op.This ? [] : [member(receiver, accessorKey(name, isWrite))];
  return candidates(name, [...accessor, own, applicable(receiver, extensions(w, name)), own]);
}
