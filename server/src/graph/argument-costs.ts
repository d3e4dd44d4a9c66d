// How well one argument fits one parameter: 0 is perfect, more is worse, and undefined does not fit.
import { Flag, Kind } from "../facts/facts";
import { MAY_FIT } from "../facts/rules";
import { declaredMemberOf, supertypesOf } from "./members";
import type { SourceFile } from "./model";
import type { Resolver } from "./resolver";
import { type InstanceValue, instanceValue, type Value, type Values } from "./values";

/** What any type costs as an unbounded type parameter, unless the language says otherwise. */
const ANY_TYPE_COST = 50;

function foreignName(value: Value): string | undefined {
  if (value.kind === "foreign") return value.name;
  return value.kind === "instance" && value.type.file.isPrelude ? value.type.name : undefined;
}

/** A foreign generic type comes with "anything" beside it, which says nothing of its own type. */
const withoutWrapped = (values: Values): Values =>
  values.filter((value, at) => {
    const before = values[at - 1];
    return value.kind !== "unknown" || before?.kind !== "foreign" || before.origin === "";
  });

/** The types that an argument may have, with none for null. Undefined when they are not all known. */
export function typesOfArgument(values: Values): Values | undefined {
  const types = withoutWrapped(values).map((value) =>
    // A type that stands where a value must is a singleton.
    value.kind === "entity" && value.entity.kind === Kind.Type ? instanceValue(value.entity) : value,
  );
  const isKnown = (value: Value): boolean =>
    value.kind === "foreign" ? value.isInstance && value.name !== "" : value.kind !== "unknown";
  return types.every(isKnown) ? types : undefined;
}

/** The instance and all its supertypes, each with the number of steps up to it. */
export function ancestorsOf(resolver: Resolver, instance: InstanceValue): [Value, number][] {
  const ancestors: [Value, number][] = [[instance, 0]];
  const seen = new Set([instance.type]);
  for (const [current, distance] of ancestors) {
    for (const supertype of current.kind === "instance" ? supertypesOf(resolver, current) : []) {
      if (supertype.kind === "instance" && seen.size === seen.add(supertype.type).size) continue;
      ancestors.push([supertype, distance + 1]);
    }
  }
  return ancestors;
}

/** Whether code that cannot be seen may give the instance more methods. */
export function inheritsUnseen(resolver: Resolver, instance: InstanceValue): boolean {
  return ancestorsOf(resolver, instance).some(([type]) =>
    type.kind === "instance" ? type.type.file.isPrelude && !type.type.has(Flag.Sealed) : type.kind !== "record",
  );
}

function lowest(costs: readonly (number | undefined)[]): number | undefined {
  const fitting = costs.filter((cost) => cost !== undefined);
  const sure = fitting.filter((cost) => cost !== MAY_FIT);
  return fitting.length > 0 ? Math.min(...(sure.length > 0 ? sure : fitting)) : undefined;
}

export class ArgumentCosts {
  constructor(
    private readonly resolver: Resolver,
    private readonly from: SourceFile,
  ) {}

  /** Each type that the argument may have must fit, so the worst counts. */
  of(given: Values, wanted: Values): number | undefined {
    const costs = (given.length > 0 ? given : [undefined]).map((value) =>
      lowest(withoutWrapped(wanted).map((type) => this.between(value, type) ?? this.byConstructor(type))),
    );
    if (costs.includes(undefined)) return undefined;
    return costs.includes(MAY_FIT) ? MAY_FIT : Math.max(...(costs as number[]));
  }

  private byConstructor(wanted: Value): number | undefined {
    return wanted.kind === "instance" && !wanted.type.file.isPrelude
      ? this.from.rules?.overloads?.constructionCost
      : undefined;
  }

  private convert(given: string, wanted: string): number | undefined {
    const overloads = this.from.rules?.overloads;
    return overloads ? overloads.conversionCost(given, wanted) : given === wanted ? 0 : undefined;
  }

  /** `given` is undefined for null. */
  private between(given: Value | undefined, wanted: Value): number | undefined {
    if (wanted.kind === "unknown") return this.convert((given && foreignName(given)) ?? "", "*") ?? ANY_TYPE_COST;
    const wantedName = foreignName(wanted);
    if (!given) return wantedName === undefined ? 1 : this.convert("null", wantedName);
    if (given.kind === "callable" || (given.kind === "entity" && given.entity.kind === Kind.Function))
      return this.ofClosure(given, wanted);
    if (given.kind !== "instance")
      return wantedName === undefined ? undefined : this.convert(foreignName(given) ?? "", wantedName);

    const ancestors = ancestorsOf(this.resolver, given);
    const [upward, steps] =
      ancestors.find(([type]) => type.kind === "instance" && wanted.kind === "instance" && type.type === wanted.type) ??
      [];
    if (upward?.kind === "instance" && wanted.kind === "instance") return this.withElements(upward, wanted, steps!);
    if (wantedName === undefined) return wanted.kind === "callable" ? this.ofClosure(given, wanted) : undefined;
    return lowest(
      ancestors.map(([type, distance]) => {
        const cost = type.kind === "record" ? undefined : this.convert(foreignName(type) ?? "", wantedName);
        return cost === undefined || cost === MAY_FIT ? cost : cost + distance;
      }),
    );
  }

  /** Overloads may differ in nothing but an array's elements. Other type arguments are erased. */
  private withElements(given: InstanceValue, wanted: InstanceValue, steps: number): number | undefined {
    const arrays = this.from.rules?.overloads?.arrays;
    if (!wanted.type.file.isPrelude || wanted.type.name !== arrays?.type) return steps;
    const [element, wantedElement] = [given, wanted].map(({ typeArguments }) => typeArguments[0]?.());
    const known = element && typesOfArgument(element);
    if (!known || !wantedElement) return MAY_FIT;
    const cost = this.of(known, wantedElement);
    return cost === 0 || !known.some((type) => arrays.isPrimitive(foreignName(type) ?? "")) ? cost : undefined;
  }

  /** A closure fits what is called with as many arguments. */
  private ofClosure(given: Value, wanted: Value): number | undefined {
    const { resolver, from } = this;
    const signatureOf = (value: Value): Value | undefined =>
      value.kind === "instance"
        ? declaredMemberOf(resolver, value, from.rules?.types.callMember ?? "", from)[0]
        : value;
    const countOf = (value: Value | undefined): number | undefined => {
      if (value?.kind !== "callable") return undefined;
      const { facts } = value.file;
      const parameters = facts.items(facts.list(value.expression));
      return parameters.some((row) => facts.extra(row) !== 0) ? undefined : parameters.length;
    };
    const [own, expected] = [signatureOf(given), signatureOf(wanted)];
    if (!own) return undefined;
    const name = foreignName(wanted);
    if (!expected && name === undefined && wanted.kind === "instance" && !inheritsUnseen(resolver, wanted))
      return undefined;
    if (!expected || expected.kind === "foreign") return name === undefined ? MAY_FIT : this.convert("closure", name);
    const [count, wantedCount] = [countOf(own), countOf(expected)];
    return count === undefined || wantedCount === undefined || count === wantedCount ? 1 : undefined;
  }
}
