// Expressions as an extractor writes them. `Op` in facts/facts.ts says what each one means.
import { Op, type ParameterFlag, RECEIVER_TYPE } from "../facts/facts";
import type { Scope } from "./scope";

export class Expression {
  /** Its row in the tables that last gave it one. */
  row = -1;
  tables: object | undefined = undefined;
  /** For `Op.Free`: where the name was written. A local found from there takes its place. */
  scope: Scope | undefined = undefined;
  typeArguments: readonly Expression[] = NONE;

  constructor(
    readonly op: Op,
    readonly name = "",
    readonly operand?: Expression,
    readonly list: readonly Expression[] = NONE,
    readonly extra = 0,
  ) {}
}

export const NONE: readonly Expression[] = [];
export const UNKNOWN = new Expression(Op.Unknown);
export const NOTHING = new Expression(Op.Nothing);

export const foreign = (typeName: string, typeArguments = NONE): Expression =>
  new Expression(Op.Foreign, typeName, undefined, typeArguments);
export const moduleNamed = (specifier: string): Expression => new Expression(Op.Module, specifier);
export const member = (target: Expression, name: string): Expression => new Expression(Op.Member, name, target);
/** The member that `key` names where its text is known, else `name`. */
export const memberAt = (target: Expression, key: Expression, name: string): Expression =>
  new Expression(Op.Member, name, target, [key]);
export const unwrap = (target: Expression, name: string): Expression => new Expression(Op.Unwrap, name, target);
export const narrow = (value: Expression, guard: Expression, name: string): Expression =>
  new Expression(Op.Narrow, name, value, [guard]);
export const content = (target: Expression): Expression => new Expression(Op.Content, "", target);
export const firstOf = (alternatives: readonly Expression[], name = ""): Expression =>
  new Expression(Op.FirstOf, name, undefined, alternatives);
export const ifHas = (holder: Expression, name: string, value: Expression): Expression =>
  new Expression(Op.IfHas, name, holder, [value]);
/** Without `given`, the candidates are not called. */
export function candidates(
  name: string,
  alternatives: readonly Expression[],
  given?: readonly Expression[],
): Expression {
  return new Expression(Op.Candidates, name, given && invocation(Op.Call, NOTHING, given, NONE), alternatives);
}
export const applicable = (receiver: Expression, functions: readonly Expression[]): Expression =>
  new Expression(Op.Applicable, "", receiver, functions);
export const named = (name: string, value: Expression): Expression => new Expression(Op.Named, name, value);
export const spread = (value: Expression): Expression => new Expression(Op.Spread, "", value);

/** For a call whose arguments are not followed. */
export const ANY_ARGUMENTS: readonly Expression[] = [spread(UNKNOWN)];

/** What `a.b.c` means, without using it. `lookUp` gives the meaning of `a`. */
export function dotted(path: string | undefined, lookUp: (name: string) => Expression): Expression {
  const [head, ...rest] = path?.split(".") ?? [];
  return head === undefined ? UNKNOWN : rest.reduce(member, lookUp(head));
}

function invocation(
  op: Op,
  callee: Expression,
  given: readonly Expression[],
  types: readonly Expression[],
): Expression {
  const expression = new Expression(op, "", callee, given);
  expression.typeArguments = types;
  return expression;
}

/** Calling a type makes an instance of it, but calling something foreign may return anything. */
export function call(callee: Expression, given = NONE, typeArguments = NONE): Expression {
  return callee === UNKNOWN ? UNKNOWN : invocation(Op.Call, callee, given, typeArguments);
}

export const resultOf = (receiver: Expression, method: string): Expression => call(member(receiver, method));

export function construct(type: Expression, given = NONE, typeArguments = NONE): Expression {
  return type === UNKNOWN ? UNKNOWN : invocation(Op.New, type, given, typeArguments);
}

/** Each type argument is itself a value of that type. */
export function instance(type: Expression, typeArguments = NONE): Expression {
  return new Expression(Op.Instance, "", type, typeArguments);
}

const MAX_ALTERNATIVES = 12;

export function union(alternatives: readonly Expression[]): Expression {
  const distinct = [...new Set(alternatives)].filter((alternative) => alternative !== NOTHING);
  if (distinct.length > MAX_ALTERNATIVES) distinct.splice(MAX_ALTERNATIVES, Infinity, UNKNOWN);
  return distinct.length > 1 ? new Expression(Op.Union, "", undefined, distinct) : (distinct[0] ?? NOTHING);
}

export function closure(parameters: readonly Expression[], result: Expression, typeParameters = NONE): Expression {
  return invocation(Op.Function, result, parameters, typeParameters);
}

export function record(entries: readonly Expression[], isType = false): Expression {
  return new Expression(Op.Record, "", undefined, entries, Number(isType));
}

/** For a rest parameter, `holds` is one of its elements. */
export function parameter(name: string, holds: Expression, flags: ParameterFlag): Expression {
  return new Expression(Op.Parameter, name, holds, NONE, flags);
}

export const typeParameter = (name: string, bound = UNKNOWN): Expression =>
  new Expression(Op.TypeParameter, name, bound);

/** `invoked` must not hold the argument in question, or the expression would contain itself. -1 is the last. */
export function expected(invoked: Expression, position: number): Expression {
  return invoked === UNKNOWN ? UNKNOWN : new Expression(Op.Expected, "", invoked, NONE, position);
}

export function received(callback: Expression, position: number): Expression {
  return callback === UNKNOWN ? UNKNOWN : new Expression(Op.Received, "", callback, NONE, position);
}

export function receiverOf(callback: Expression): Expression {
  return callback === UNKNOWN ? UNKNOWN : new Expression(Op.Received, RECEIVER_TYPE, callback);
}
