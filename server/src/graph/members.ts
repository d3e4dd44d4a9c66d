// Finds a member on a receiver: in its type, that type's extensions, then its supertypes.
import { ANY_MEMBER, EMPTY_LIST, Flag, Kind, Op } from "../facts/facts";
import { IN_ANY_FILE } from "./file-versions";
import { descriptionsOf } from "./merged-types";
import { type Entity, NO_ENTITIES, type SourceFile } from "./model";
import { meaningOf, memberOfPackage, membersNamed, moduleMember, UNDECLARED } from "./names";
import { sameParameters } from "./parameters";
import type { Resolver } from "./resolver";
import {
  type AnonymousValue,
  ANY_OF_THAT_NAME,
  ANYTHING,
  type Bindings,
  type EntityValue,
  entityValue,
  foreignValue,
  distinctValues,
  hasLiveValue,
  type InstanceValue,
  instanceValue,
  joined,
  NO_VALUES,
  OPEN,
  SOMETHING_FOREIGN,
  type Value,
  type Values,
} from "./values";

/** Asks for a type's constructors, whatever the language calls them. */
export const CONSTRUCTOR = "\0constructor";

/** An edit gives a type a new table of members, so these never go stale. */
const constructorsAmong = new WeakMap<object, readonly Entity[]>();

/** Whether an overload that `type` inherits has the parameters of one that is nearer. */
function isHidden(value: Value, found: Values, type: Entity): boolean {
  return (
    value.kind === "entity" &&
    found.some(
      (nearer) =>
        nearer.kind === "entity" &&
        !nearer.entity.isGone &&
        nearer.entity.parent !== value.entity.parent &&
        !(type.file.rules?.names.separateDeclarations && nearer.entity.parent?.name === value.entity.parent?.name) &&
        sameParameters(nearer.entity, value.entity),
    )
  );
}

/** One lookup. It notes why a member that it did not find may exist all the same. */
class Search {
  metForeign = false;
  /** One of the foreign types that it met may have the member. */
  mayBeInherited = false;
  metUnknown = false;
  private readonly seen = new Set<Entity>();

  constructor(
    private readonly resolver: Resolver,
    private readonly name: string,
    private readonly from: SourceFile,
  ) {}

  /** Two receivers may be of one type and differ in its arguments, so what was seen for one does not count for the next. */
  startAt(receiver: Value): Values {
    if (this.seen.size > 0) this.seen.clear();
    return this.in(receiver);
  }

  /** `origin` is the receiver that the lookup started from, when `value` is one of its supertypes. */
  in(value: Value, origin?: Value): Values {
    const { resolver, name } = this;
    switch (value.kind) {
      case "instance":
        return this.inType(value, origin ?? value);
      case "entity":
        return this.inEntity(value, origin);
      case "record":
        return this.inRecord(value);
      case "package":
        return memberOfPackage(resolver, value.package, name, this.from);
      case "modules":
        for (const file of value.files) {
          const found = moduleMember(resolver, file.module, name);
          if (found.some(({ kind }) => kind === "entity")) return found;
        }
        return NO_VALUES;
      case "foreign":
      case "callable":
        this.metForeign = true;
        this.mayBeInherited ||= value.kind !== "foreign" || this.mayHave(value.name, value.origin === UNDECLARED);
        return NO_VALUES;
      case "open":
        return NO_VALUES;
      default:
        this.metUnknown = true;
        return NO_VALUES;
    }
  }

  private mayHave(foreignType: string, isGlobal: boolean): boolean {
    return this.from.rules?.types.membersOfForeign?.(foreignType, isGlobal)?.(this.name) ?? true;
  }

  private inEntity(value: EntityValue, origin: Value | undefined): Values {
    const { resolver, name } = this;
    const { entity, bindings } = value;
    if (entity.kind === Kind.Module) return moduleMember(resolver, entity, name);
    if (entity.kind === Kind.Type) {
      if (entity.has(Flag.TypeOnly)) return NO_VALUES;
      if (name === entity.file.rules?.types.prototypeMember) return [instanceValue(entity, [], true)];
      return distinctValues(resolver.instancesOf(entity, []), (type) => this.in(type, value));
    }
    if (value.named) return distinctValues(resolver.content([value]), (held) => this.in(held, origin));
    if (this.seen.has(entity)) return NO_VALUES;
    this.seen.add(entity);
    const own = distinctValues(membersNamed(resolver, entity, name), (member) => meaningOf(resolver, member));
    if (entity.kind === Kind.Function) this.metForeign = this.mayBeInherited = true;
    if (hasLiveValue(own)) return own;
    // What was spread or assigned last wins, and a declared type comes first in the list.
    const sources = entity.file.facts.items(entity.definition.supertypes).reverse();
    return joined(own, this.inFirst(entity.file, sources, bindings, undefined));
  }

  private inFirst(
    file: SourceFile,
    sources: readonly number[],
    bindings: Bindings | undefined,
    origin: Value | undefined,
  ): Values {
    let found = NO_VALUES;
    for (const source of sources) {
      const values = this.resolver.contentsOf(file, source, bindings);
      found = joined(
        found,
        this.resolver.bounded(() => distinctValues(values, (value) => this.in(value, origin))),
      );
      if (hasLiveValue(found) && !file.rules?.overloads) break;
    }
    return found;
  }

  private inType(instance: InstanceValue, origin: Value): Values {
    const { resolver } = this;
    const { type } = instance;
    if (this.seen.has(type)) return NO_VALUES;
    this.seen.add(type);
    // The prelude lists only the members that values are followed through.
    if (type.file.isPrelude && origin !== instance) this.mayBeInherited ||= this.mayHave(type.name, true);
    const extensions = extensionsOf(resolver, type);
    const self =
      origin.kind === "instance"
        ? instanceValue(origin.type, origin.typeArguments)
        : // `Boat.objects` is declared by the library, and is about boats.
          origin.kind === "entity" && type.file.isPrelude && !origin.entity.file.isPrelude
          ? instanceValue(origin.entity)
          : undefined;
    const receiver = origin.kind === "instance" && !origin.direct ? origin.type : undefined;

    const own = instance.inherited ? NO_ENTITIES : this.ownMembers(type, extensions, origin.kind === "entity");
    let found = NO_VALUES;
    for (const member of own) {
      const bindings = resolver.bind(member.parent!, instance.typeArguments, undefined, self);
      found = joined(found, meaningOf(resolver, member, bindings, receiver));
    }
    const inheritsOverloads =
      type.file.rules?.overloads && this.name !== CONSTRUCTOR && own.every(({ kind }) => kind === Kind.Function);
    for (let at = -1; at < extensions.length && (inheritsOverloads || !hasLiveValue(found)); at++) {
      const container = at < 0 ? type : extensions[at]!;
      const { file, definition } = container;
      if (definition.supertypes === EMPTY_LIST) continue;
      const bindings = resolver.bind(container, instance.typeArguments, undefined, self);
      // `Stack::new()` looks in what an `impl` implements, and not in the `Deref` target that follows it.
      const isByPath = file.rules?.types.implementInExtensions && own[0]?.has(Flag.Static | Flag.CalledOnType);
      const supertypes = file.facts.items(definition.supertypes);
      const inherited = this.inFirst(file, isByPath ? supertypes.slice(0, 1) : supertypes, bindings, origin);
      if (!inheritsOverloads) found = joined(found, inherited);
      else for (const value of inherited) if (!isHidden(value, found, type)) found = [...found, value];
    }
    // What a description declares has no code, so it stands beside what the class has or inherits.
    for (const description of descriptionsOf(resolver, type))
      if (!hasLiveValue(found) || this.declaredIn(description).length > 0)
        found = joined(found, this.inType(instanceValue(description, instance.typeArguments), origin));
    return found;
  }

  private ownMembers(type: Entity, extensions: readonly Entity[], isStatic: boolean): readonly Entity[] {
    let all = this.declaredIn(type);
    for (const extension of extensions) all = all.concat(this.declaredIn(extension));
    const { rules } = type.file;
    if (all.length < 2 || rules?.overloads) return all;
    const preferred = all.filter((member) =>
      rules?.types.implementInExtensions ? !member.has(Flag.Override) : member.has(Flag.Static) === isStatic,
    );
    return preferred.every((member) => member.isGone) ? all : preferred;
  }

  private declaredIn(container: Entity): readonly Entity[] {
    if (this.name !== CONSTRUCTOR) return membersNamed(this.resolver, container, this.name);
    this.resolver.consult(container.file, container.name);
    const { members } = container;
    if (!members) return NO_ENTITIES;
    let constructors = constructorsAmong.get(members);
    if (!constructors) {
      constructors = [...members.values()].filter((namesakes) => namesakes[0]!.has(Flag.Constructor)).flat();
      constructorsAmong.set(members, constructors);
    }
    return constructors;
  }

  private inRecord({ file, expression, bindings }: AnonymousValue): Values {
    const { facts } = file;
    for (const entry of facts.items(facts.list(expression)).reverse()) {
      if (facts.op(entry) === Op.Spread) {
        const found = this.inFirst(file, [facts.operand(entry)], bindings, undefined);
        if (found.length > 0) return found;
      } else if (facts.name(entry) === this.name) {
        const held = this.resolver.contentsOf(file, facts.operand(entry), bindings);
        // Anything with such a member is of an anonymous type, so a call of it may go to any of them.
        return facts.extra(expression) === 1 ? [...held, OPEN] : held.length > 0 ? held : ANYTHING;
      }
    }
    return NO_VALUES;
  }
}

export function extensionsOf(resolver: Resolver, type: Entity): readonly Entity[] {
  let extensions = resolver.extensions.get(type);
  if (extensions) return extensions;
  resolver.consultedNames.add(IN_ANY_FILE + type.name);
  const candidates = resolver.world.extensionsNamed(type.name);
  resolver.extensions.set(type, NO_ENTITIES);
  if (candidates.length === 0) return NO_ENTITIES;
  extensions = candidates.filter((extension) => extendedBy(resolver, extension).includes(type));
  resolver.extensions.set(type, extensions);
  return extensions;
}

export function extendedBy(resolver: Resolver, extension: Entity): Entity[] {
  const types = resolver.instances(resolver.evaluate(extension.file, extension.definition.value, undefined), []);
  return types.flatMap((value) => (value.kind === "instance" ? [value.type] : []));
}

/** Only what is declared: empty when nothing is. */
export function declaredMemberOf(resolver: Resolver, receiver: Value, name: string, from: SourceFile): Values {
  return new Search(resolver, name, from).in(receiver);
}

export function constructorsOf(resolver: Resolver, type: Entity): Values {
  let constructors = resolver.constructors.get(type);
  if (constructors) return constructors;
  constructors = distinctValues(resolver.instancesOf(type, []), (value) =>
    value.kind === "instance"
      ? declaredMemberOf(resolver, instanceValue(value.type, [], true), CONSTRUCTOR, type.file)
      : NO_VALUES,
  );
  resolver.constructors.set(type, constructors);
  return constructors;
}

/** A framework may describe what its library provides, in the prelude: `django.db.models.Model` as `django__Model`. */
function libraryMember(resolver: Resolver, origin: string, name: string, from: SourceFile): Values {
  const described = resolver.world.preludeOf(from)?.module.members?.get(`${/^\w*/.exec(origin)![0]}__${name}`);
  return described?.map((entity) => entityValue(entity, true)) ?? [foreignValue(name, origin, false)];
}

export function memberOf(resolver: Resolver, receivers: Values, name: string, from: SourceFile): Values {
  if (receivers.length === 0 || receivers === ANYTHING) return ANY_OF_THAT_NAME;
  const held = resolver.content(receivers);
  const search = new Search(resolver, name, from);
  const found = distinctValues(held, (value) => {
    const isForeignName = value.kind === "foreign" && !value.isInstance;
    return isForeignName ? libraryMember(resolver, value.origin, name, from) : search.startAt(value);
  });
  const isOpen = held.length === 0 || held.some(({ kind }) => kind === "unknown");
  if (hasLiveValue(found)) return isOpen ? [...found, ...ANY_OF_THAT_NAME] : found;
  if (isOpen || search.metUnknown) return [...found, ...ANY_OF_THAT_NAME];
  if (found.length > 0) return search.mayBeInherited ? [...found, ...ANYTHING] : found;

  const elements =
    name === ANY_MEMBER
      ? NO_VALUES
      : distinctValues(held, (value) =>
          value.kind === "instance" || value.kind === "record"
            ? declaredMemberOf(resolver, value, ANY_MEMBER, from)
            : NO_VALUES,
        );
  if (elements.length > 0) return resolver.content(elements);
  if (held.every(isModuleLike)) return name === ANY_MEMBER ? ANYTHING : NO_VALUES;
  if (from.rules?.types.areStatic && held.every(({ kind }) => kind === "foreign")) return SOMETHING_FOREIGN;
  // A subtype may have what its type lacks, but never a foreign type's.
  const isForeign = (value: Value): boolean => value.kind === "instance" && value.type.file.isPrelude;
  return search.metForeign || held.every(isForeign) ? ANYTHING : ANY_OF_THAT_NAME;
}

function isModuleLike(value: Value): boolean {
  return (
    value.kind === "package" ||
    value.kind === "modules" ||
    (value.kind === "entity" && value.entity.kind === Kind.Module)
  );
}

/** `instance` as the type `wanted`, with the number of steps up to it. */
export function asSupertype(
  resolver: Resolver,
  instance: InstanceValue,
  wanted: Entity,
): [InstanceValue, number] | undefined {
  const queue: [InstanceValue, number][] = [[instance, 0]];
  const seen = new Set([instance.type]);
  for (const [current, distance] of queue) {
    if (current.type === wanted) return [current, distance];
    for (const supertype of supertypesOf(resolver, current)) {
      if (supertype.kind !== "instance" || seen.has(supertype.type)) continue;
      seen.add(supertype.type);
      queue.push([supertype, distance + 1]);
    }
  }
  return undefined;
}

export function supertypesOf(resolver: Resolver, { type, typeArguments }: InstanceValue): Values {
  return distinctValues([type, ...extensionsOf(resolver, type), ...descriptionsOf(resolver, type)], (container) => {
    const bindings = resolver.bind(container, typeArguments, undefined);
    const { file, definition } = container;
    return distinctValues(file.facts.items(definition.supertypes), (supertype) =>
      resolver.contentsOf(file, supertype, bindings),
    );
  });
}
