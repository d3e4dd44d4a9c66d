// The repository's code that a library runs: overrides of its base classes, and what it is handed or binds.
import { Flag, Kind } from "../facts/facts";
import { ancestorsOf } from "./argument-costs";
import { everyMemberOf } from "./file-versions";
import type { Entity } from "./model";
import { UNDECLARED } from "./names";
import type { Resolver } from "./resolver";
import { instanceValue, type Value, type Values } from "./values";

const MAX_BOUND_TYPES = 60;
const ACCESSOR = /^(get|set|is)[A-Z]/;

const isOwn = ({ file }: Entity): boolean => !file.isPrelude;
const isDescribedWhole = (base: Entity): boolean => !isOwn(base) && base.has(Flag.Sealed);

/** The type and all its supertypes. */
function basesOf(resolver: Resolver, type: Entity): Entity[] {
  const ancestors = resolver.withNewBudget(() => ancestorsOf(resolver, instanceValue(type)));
  return ancestors.flatMap(([base]) => (base.kind === "instance" ? [base.type] : []));
}

function membersOf(resolver: Resolver, type: Entity): Entity[] {
  resolver.consult(type.file, everyMemberOf(type));
  return [...(type.members?.values() ?? [])].flat();
}

/**
 * A library's base class that the prelude describes whole calls only the methods that it declares.
 *
 *     class Boat(models.Model):
 *         def save(self): ...    # a hook
 *         def label(self): ...   # an ordinary method
 */
export function hooksOf(resolver: Resolver, type: Entity): Entity[] {
  const bases = basesOf(resolver, type);
  const described = bases.filter(isDescribedWhole);
  if (described.length === 0) return [];
  const members = bases.filter(isOwn).flatMap((base) => membersOf(resolver, base));
  return members.filter(({ key }) => described.some((base) => base.members?.has(key)));
}

/** `register_converter(SlugConverter)`: the library may call any method. The language's own functions call none. */
export function handedTo(resolver: Resolver, callee: number, given: number): Entity[] {
  const isLibrary = (value: Value): boolean =>
    value.kind === "foreign" && value.origin !== UNDECLARED && value.origin !== "";
  const callees = resolver.evaluateReference(callee);
  if (callees.length === 0 || !callees.every(isLibrary)) return [];
  return resolver.file.facts
    .items(given)
    .flatMap((argument) => resolver.content(resolver.evaluateReference(argument)))
    .flatMap((value) => (value.kind === "instance" ? value.type : value.kind === "entity" ? value.entity : []))
    .filter((type) => type.kind === Kind.Type && isOwn(type) && !basesOf(resolver, type).some(isDescribedWhole));
}

/**
 * The types in a request or a response, with their accessors.
 *
 *     @GetMapping("/owners") List<Owner> owners()   // runs Owner.getPets(), and so Pet.getName()
 */
export function boundBy(resolver: Resolver, expression: number): Entity[] {
  const types = new Set<Entity>();
  const accessors: Entity[] = [];
  const take = (values: Values, depth = 0): void => {
    for (const value of values) {
      if (value.kind !== "instance" || types.size >= MAX_BOUND_TYPES || depth > 3) continue;
      for (const base of isOwn(value.type) ? basesOf(resolver, value.type).filter(isOwn) : []) types.add(base);
      for (const argument of value.typeArguments) take(argument(), depth + 1);
    }
  };
  take(resolver.content(resolver.evaluateReference(expression)));
  for (const type of types) {
    for (const member of membersOf(resolver, type)) {
      const isAccessor =
        member.kind === Kind.Function && (ACCESSOR.test(member.name) || member.has(Flag.Getter | Flag.Setter));
      if (member.has(Flag.Static) || (!isAccessor && member.kind !== Kind.Value)) continue;
      if (isAccessor) accessors.push(member);
      take(resolver.withNewBudget(() => resolver.contentsOf(member.file, member.definition.value, undefined)));
    }
  }
  return [...types, ...accessors];
}
