// A class and an interface of one name are one type: `class Till {}` and `interface Till extends Audited {}`.
import { Flag, Kind } from "../facts/facts";
import { type Entity, NO_ENTITIES } from "./model";
import type { Resolver } from "./resolver";
import type { Values } from "./values";

const describes = (description: Entity, type: Entity): boolean =>
  description.kind === Kind.Type &&
  type.kind === Kind.Type &&
  description.has(Flag.TypeOnly) &&
  !type.has(Flag.TypeOnly) &&
  !description.isGone &&
  !type.isGone &&
  description.parent === type.parent &&
  description.name === type.name;

/** The interfaces that add to the class `type`. */
export function descriptionsOf(resolver: Resolver, type: Entity): readonly Entity[] {
  if (!type.file.rules?.types.mergesDeclarations || type.has(Flag.TypeOnly)) return NO_ENTITIES;
  resolver.consult(type.file, type.name);
  const namesakes = type.parent?.members?.get(type.name) ?? NO_ENTITIES;
  return namesakes.length < 2 ? NO_ENTITIES : namesakes.filter((other) => describes(other, type));
}

/** The class stands for its interfaces too. */
export function withoutDescriptions(types: Values): Values {
  if (types.length < 2) return types;
  return types.filter(
    (value) =>
      value.kind !== "entity" ||
      !types.some((other) => other.kind === "entity" && describes(value.entity, other.entity)),
  );
}
