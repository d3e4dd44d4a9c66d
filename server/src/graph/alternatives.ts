// Expressions whose meaning depends on what other files declare.
import { Flag, Kind, Op, RECEIVER_TYPE } from "../facts/facts";
import { MAY_FIT } from "../facts/rules";
import { ArgumentCosts, typesOfArgument } from "./argument-costs";
import { bindReceiver } from "./calls";
import { declaredMemberOf } from "./members";
import type { Entity, SourceFile } from "./model";
import { UNDECLARED } from "./names";
import { chooseOverload } from "./overloads";
import { sameParameters } from "./parameters";
import type { Resolver } from "./resolver";
import {
  type Bindings,
  type EntityValue,
  distinctValues,
  hasLiveValue,
  isGone,
  NO_VALUES,
  OPEN,
  type Value,
  type Values,
} from "./values";

/** In Java, `Order` is a nested type, else an import, else a type of the package: the first that exists. */
export function firstOf(resolver: Resolver, file: SourceFile, expression: number, bindings?: Bindings): Values {
  const { facts } = file;
  let found = NO_VALUES;
  for (const alternative of facts.items(facts.list(expression))) {
    const values = resolver.evaluate(file, alternative, bindings);
    // A name that was removed does not become a library's for want of any other meaning.
    const isUndeclared = values[0]?.kind === "foreign" && values[0].origin === UNDECLARED;
    if (found.length > 0 && isUndeclared && facts.name(expression) !== "") continue;
    found = found.length === 0 ? values : [...found, ...values];
    if (hasLiveValue(values)) break;
  }
  return found;
}

export function ifHas(resolver: Resolver, file: SourceFile, expression: number, bindings?: Bindings): Values {
  const { facts } = file;
  const has = resolver
    .contentsOf(file, facts.operand(expression), bindings)
    .some((holder) => declaredMemberOf(resolver, holder, facts.name(expression), file).length > 0);
  return has ? resolver.evaluate(file, facts.items(facts.list(expression))[0]!, bindings) : NO_VALUES;
}

const isNamed = (value: Value): value is EntityValue => value.kind === "entity" && value.named;

const isVariable = (value: Value): boolean =>
  isNamed(value) && (value.entity.kind === Kind.Value || value.entity.has(Flag.Getter | Flag.Setter));

/** The expression of the type that an extension function extends. */
function receiverTypeOf({ file: { facts }, definition }: Entity): number | undefined {
  const last = facts.items(definition.typeParameters).at(-1);
  return last !== undefined && facts.name(last) === RECEIVER_TYPE ? facts.operand(last) : undefined;
}

/** In Kotlin, `total(1)` is a member, else an extension, else a top-level function: the first that takes `1`. */
export function firstCandidate(resolver: Resolver, file: SourceFile, expression: number, bindings?: Bindings): Values {
  const { facts } = file;
  const alternatives = facts.items(facts.list(expression));
  const otherwise = alternatives.pop()!;
  const invocation = facts.operand(expression);
  const gone = new Set<Value>();
  let [misfitting, variable]: (Values | undefined)[] = [];
  for (const alternative of alternatives) {
    const isExtension = facts.op(alternative) === Op.Applicable;
    const values = resolver.evaluate(file, alternative, bindings);
    const found = values.filter(
      (value) => isNamed(value) && (isExtension || receiverTypeOf(value.entity) === undefined),
    );
    for (const value of found.filter(isGone)) gone.add(value);
    const live = found.filter((value) => !isGone(value));
    if (live.length === 0) continue;
    // A variable may hold a function, but whether that fits is not known, so any function that does comes first.
    if (facts.op(invocation) === Op.Call && live.every(isVariable)) {
      variable ??= live;
      continue;
    }
    const isDoubtful = isExtension && values.includes(OPEN);
    if (
      facts.op(invocation) !== Op.Call ||
      !chooseOverload(resolver, live, file, facts.list(invocation), bindings, true).fitsNone
    )
      return [...gone, ...live, ...(isDoubtful ? [OPEN] : [])];
    if (!isDoubtful) misfitting ??= live;
  }
  if (variable && gone.size === 0) return variable;
  // What no longer fits is still what the call was written for.
  if (misfitting || gone.size > 0) return [...gone, ...(misfitting ?? [])];
  return resolver.evaluate(file, otherwise, bindings).filter((value) => !isNamed(value));
}

/**
 * The extension functions that take a receiver. The result is open when the receiver is not known well enough to tell.
 *
 *     fun Cart.total() = …
 *     cart.total()
 */
export function extensionsFitting(
  resolver: Resolver,
  file: SourceFile,
  expression: number,
  bindings?: Bindings,
): Values {
  const { facts } = file;
  const extensions = distinctValues(facts.items(facts.list(expression)), (item) =>
    resolver.evaluate(file, item, bindings),
  )
    .filter(isNamed)
    .filter(({ entity }) => entity.kind !== Kind.Alias && receiverTypeOf(entity) !== undefined);
  if (extensions.length === 0) return NO_VALUES;
  const held = resolver.contentsOf(file, facts.operand(expression), bindings);
  if (held.length === 0) return NO_VALUES;
  const types = typesOfArgument(held);
  const isForeign = held.every(({ kind }) => kind === "foreign");
  const costs = new ArgumentCosts(resolver, file);
  const fitting = extensions.flatMap((value) => {
    const wanted = resolver.contentsOf(value.entity.file, receiverTypeOf(value.entity)!, undefined);
    const isOwnType = wanted.every((type) => type.kind === "instance" && !type.type.file.isPrelude);
    const cost = types ? costs.of(types, wanted) : isForeign && isOwnType ? undefined : MAY_FIT;
    const fitsAll = wanted.every(({ kind }) => kind === "unknown");
    return cost === undefined ? [] : [{ value, cost: cost === MAY_FIT ? Infinity : cost, fitsAll }];
  });
  const best = fitting.filter(
    ({ value, cost }) =>
      !fitting.some(
        (other) => other.cost < cost && !other.value.entity.isGone && sameParameters(other.value.entity, value.entity),
      ),
  );
  // On a foreign receiver its only rival is a library's function of the same name.
  const isSure = best.every(
    ({ value, cost, fitsAll }) =>
      cost !== Infinity ||
      ((isForeign || fitsAll || types) && !file.rules?.overloads?.isCommonName?.(value.entity.name)),
  );
  return [
    ...best.map(({ value }) => ({ ...value, bindings: bindReceiver(resolver, value, held, file) })),
    ...(isSure ? [] : [OPEN]),
  ];
}
