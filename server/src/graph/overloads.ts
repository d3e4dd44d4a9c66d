// Picks among functions of one name, by the number and then the types of the arguments.
import { Flag, Kind, Op, ParameterFlag } from "../facts/facts";
import { asSupertype, supertypesOf } from "./members";
import type { SourceFile } from "./model";
import { argumentsIn, misfit } from "./parameters";
import type { Resolver } from "./resolver";
import type { Bindings, EntityValue, Value, Values } from "./values";

export interface Choice {
  values: Values;
  /** The arguments do not tell which of several it is. */
  ambiguous: boolean;
}

/** What any type costs when it is passed as an unbounded type parameter. */
const ANY_TYPE_COST = 50;
const VARIADIC_COST = 1000;

const isFunction = (value: Value): value is EntityValue =>
  value.kind === "entity" && value.entity.kind === Kind.Function;

function foreignName(value: Value): string | undefined {
  if (value.kind === "foreign") return value.name;
  return value.kind === "instance" && value.type.file.isPrelude ? value.type.name : undefined;
}

/** Undefined when it does not fit. `given` is undefined for null. */
function costOf(resolver: Resolver, given: Value | undefined, wanted: Value, from: SourceFile): number | undefined {
  if (wanted.kind === "unknown") return ANY_TYPE_COST;
  const convert = (source: string, target: string): number | undefined =>
    from.rules?.conversionCost ? from.rules.conversionCost(source, target) : source === target ? 0 : undefined;
  const wantedName = foreignName(wanted);
  if (!given) return wantedName === undefined ? 1 : convert("null", wantedName);
  if (given.kind === "callable") return wantedName === undefined ? 1 : convert("closure", wantedName);
  const upward =
    given.kind === "instance" && wanted.kind === "instance" ? asSupertype(resolver, given, wanted.type) : undefined;
  if (upward || wantedName === undefined) return upward?.[1];
  const givenName = foreignName(given);
  if (givenName !== undefined || given.kind !== "instance") return convert(givenName ?? "", wantedName);
  const inherited = resolver
    .bounded(() => supertypesOf(resolver, given))
    .filter((type) => type.kind !== "instance" || type.type !== given.type);
  return lowest([
    convert("", wantedName),
    ...inherited.map((type) =>
      type.kind === "foreign" || foreignName(type) ? convert(foreignName(type)!, wantedName) : undefined,
    ),
  ]);
}

function lowest(costs: readonly (number | undefined)[]): number | undefined {
  const fitting = costs.filter((cost) => cost !== undefined);
  return fitting.length > 0 ? Math.min(...fitting) : undefined;
}

/** Implementations of several interfaces, or of one with several type arguments, by a single type. */
function areRivals(callees: Values, { rules }: SourceFile): boolean {
  const [first] = callees;
  if (!rules?.implementsApart || !first || !isFunction(first)) return false;
  return callees.every(
    (each) => isFunction(each) && each.entity.has(Flag.Override) && each.receiver === first.receiver,
  );
}

export function chooseOverload(
  resolver: Resolver,
  callees: Values,
  file: SourceFile,
  list: number,
  bindings?: Bindings,
): Choice {
  const functions = file.rules?.overloads || areRivals(callees, file) ? callees.filter(isFunction) : [];
  if (functions.length < 2) return { values: callees, ambiguous: false };
  const counts = argumentsIn(file.facts, list);
  const byCount = functions.filter(({ entity }) => !misfit(entity, counts));
  if (byCount.length === 1) return { values: byCount, ambiguous: false };
  if (byCount.length === 0 || counts.spread) return { values: functions, ambiguous: true };

  const given = file.facts
    .items(list)
    .map((item) => (file.facts.op(item) === Op.Named ? undefined : resolver.held(file, item, bindings)));
  const known = given.map((values) =>
    values?.every(({ kind }) => kind === "unknown") && values.length > 0
      ? undefined
      : values?.filter(({ kind }) => kind !== "unknown"),
  );
  const scored = byCount.flatMap((candidate) => {
    const { facts } = candidate.entity.file;
    const parameters = facts.items(candidate.entity.definition.parameters);
    let total = parameters.some((row) => facts.extra(row) & ParameterFlag.Rest) ? VARIADIC_COST : 0;
    for (const [position, values] of known.entries()) {
      if (!values) continue;
      const wanted = resolver.held(candidate.entity.file, parameters[position] ?? parameters.at(-1)!, undefined);
      const specific = wanted.length > 1 ? wanted.filter(({ kind }) => kind !== "unknown") : wanted;
      const cost = lowest(
        (values.length > 0 ? values : [undefined]).flatMap((value) =>
          specific.map((type) => costOf(resolver, value, type, file)),
        ),
      );
      if (cost === undefined) return [];
      total += cost;
    }
    return [{ candidate, total }];
  });
  if (scored.length === 0) return { values: byCount, ambiguous: true };
  // With an argument of unknown type, any overload that the others fit may be the one.
  const least = Math.min(...scored.map(({ total }) => total));
  const best = scored.filter(({ total }) =>
    known.includes(undefined) ? total < VARIADIC_COST || least >= VARIADIC_COST : total === least,
  );
  const values = best.map(({ candidate }) => candidate);
  return {
    values,
    ambiguous: new Set(values.filter(({ entity }) => !entity.isGone).map(({ entity }) => entity)).size > 1,
  };
}
