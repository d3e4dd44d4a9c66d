// Who uses an entity: its own edges, calls that dispatch to it, and calls that only match it by name.
import { append, closureOf } from "../base/collections";
import { compareText } from "../base/paths";
import { Flag, GLOBAL_PREFIX, Kind } from "../facts/facts";
import type { EdgeKind } from "../protocol/report";
import type { Delta } from "./edge-store";
import type { Graph } from "./graph";
import { compareEdges, compareEntities, type Edge, EdgeUse, type Entity, NO_ENTITIES } from "./model";
import { misfit, sameParameters } from "./parameters";
import { unresolvedNamesFor } from "./unresolved";

export interface Usage {
  edge: Edge;
  kind: EdgeKind;
}

const RANKS = { exact: 0, dispatch: 1, possible: 2 };
const isFoundByName = (entity: Entity): boolean =>
  entity.parent !== undefined &&
  (entity.parent.kind !== Kind.Module || entity.parent.has(Flag.Global) || entity.has(Flag.Global));

/** It implements an interface for a type outside the repository, or for every type. */
export const extendsForeignType = (container: Entity): boolean =>
  container.kind === Kind.Extension && container.extended.length === 0 && container.has(Flag.Override);

const compareRequirements = ({ requires: a }: Edge, { requires: b }: Edge): number =>
  a && b ? compareEntities(a, b) : Number(a !== undefined) - Number(b !== undefined);

const NEVER_OVERRIDDEN = Flag.Static | Flag.Private | Flag.Constructor | Flag.Sealed;

export const containersOf = (type: Entity): readonly Entity[] =>
  type.extensions.length > 0 ? [type, ...type.extensions] : [type];
const isExtension = ({ kind }: Entity): boolean => kind === Kind.Extension;

// These run millions of times in a deep hierarchy, where few types have extensions.
export const directSupertypes = (type: Entity): readonly Entity[] =>
  type.extensions.length > 0 ? containersOf(type).flatMap((container) => container.supertypes) : type.supertypes;
export const directSubtypes = ({ subtypes }: Entity): readonly Entity[] =>
  subtypes.some(isExtension) ? subtypes.flatMap((each) => (isExtension(each) ? each.extended : [each])) : subtypes;

function membersIn(type: Entity, name: string): readonly Entity[] {
  if (type.extensions.length === 0) return type.members?.get(name) ?? NO_ENTITIES;
  return containersOf(type).flatMap((container) => container.members?.get(name) ?? NO_ENTITIES);
}

/** The members of `type` that `method` overrides or is overridden by. */
export function counterpartsIn(type: Entity, method: Entity, key = method.key): readonly Entity[] {
  const all = membersIn(type, key);
  if (all.length === 0) return all;
  const named = all.filter((other) => other !== method && !other.has(Flag.Static));
  return method.file.rules?.overloads ? named.filter((other) => sameParameters(other, method)) : named;
}

/** Remembers its answers until told what changed. */
export class Uses {
  private readonly known = new Map<Entity, readonly Usage[]>();
  /** Those known entities that edges to something else of their name can concern. */
  private readonly namesakes = new Map<string, Entity[]>();

  constructor(private readonly graph: Graph) {}

  /** Returns the entities whose uses may now differ. */
  forget({ entities, names }: Delta): Set<Entity> {
    const stale = new Set(entities);
    for (const name of [...names, ...[...entities].filter(isFoundByName).map((entity) => entity.key)]) {
      const plain = name.replace(GLOBAL_PREFIX, "");
      for (const entity of this.namesakes.get(plain) ?? NO_ENTITIES) stale.add(entity);
      this.namesakes.delete(plain);
    }
    for (const entity of stale) this.known.delete(entity);
    return stale;
  }

  /** In the order of files and of references in them. */
  of(entity: Entity): readonly Usage[] {
    let usages = this.known.get(entity);
    if (usages) return usages;
    this.known.set(entity, (usages = this.collect(entity)));
    if (isFoundByName(entity)) append(this.namesakes, entity.key, entity);
    return usages;
  }

  private collect(entity: Entity): Usage[] {
    const certainty = (edge: Edge, kind: EdgeKind): Usage => ({
      edge,
      kind: edge.uncertain || edge.use === EdgeUse.HandedOnWhole || edge.use === EdgeUse.HandedOver ? "possible" : kind,
    });
    const own = entity.incoming.map((edge) => certainty(edge, "exact"));
    const others = [
      ...this.dispatched(entity).map(({ edge, kind }) => certainty(edge, kind)),
      ...this.byName(entity),
      ...this.unresolved(entity),
    ];
    const all = [...own, ...others].sort(
      (a, b) =>
        compareEdges(a.edge, b.edge) ||
        RANKS[a.kind] - RANKS[b.kind] ||
        a.edge.use - b.edge.use ||
        a.edge.from.index - b.edge.from.index ||
        compareRequirements(a.edge, b.edge) ||
        compareText(a.edge.file.path, b.edge.file.path),
    );
    return all.filter(({ edge }, index) => {
      const previous = all[index - 1]?.edge;
      return (
        previous?.file !== edge.file ||
        previous.reference !== edge.reference ||
        previous.from !== edge.from ||
        previous.requires !== edge.requires
      );
    });
  }

  /** The types on which a call may run `method`: its own, and the subtypes that inherit it. */
  heirsOf(method: Entity): Set<Entity> {
    const { key } = method;
    const inherits = (type: Entity): boolean => counterpartsIn(type, method, key).every((other) => other.isGone);
    return closureOf(method.holders, (type) =>
      type.subtypes.length > 0 ? directSubtypes(type).filter(inherits) : NO_ENTITIES,
    );
  }

  /**
   * Calls of what the method overrides or implements.
   *
   *     const shape: Shape = pick();
   *     shape.area();   // an edge to Shape.area, and so a use of Circle.area
   */
  private dispatched(method: Entity): Usage[] {
    if (method.has(Flag.Static | Flag.Constructor) || method.kind === Kind.Type || !method.parent) return [];
    const isOnForeign = extendsForeignType(method.parent);
    if (method.holders.length === 0 && !isOnForeign) return [];
    if (method.file.rules?.types.implementInExtensions && !method.has(Flag.Override)) return [];
    const heirs = this.heirsOf(method);
    const receivers = closureOf(isOnForeign ? method.parent.supertypes : heirs, directSupertypes);
    const [usages, key]: [Usage[], string] = [[], method.key];
    for (const type of receivers) {
      for (const declared of counterpartsIn(type, method, key)) {
        if (declared.has(NEVER_OVERRIDDEN) || (method.holders.includes(type) && declared.parent === method.parent))
          continue;
        for (const edge of declared.incoming)
          if (edge.receiver && receivers.has(edge.receiver)) usages.push({ edge, kind: "dispatch" });
      }
    }
    if (method.kind !== Kind.Function || method.has(Flag.Abstract)) return usages;
    for (const declared of this.graph.structuralMembers.get(method.name) ?? NO_ENTITIES) {
      if (declared.file.rules?.family !== method.file.rules?.family) continue;
      const isSure = declared.parent!.has(Flag.ImplicitlyImplemented);
      const fitting = new Map<Entity, EdgeKind | undefined>();
      for (const edge of declared.incoming) {
        const wanted = edge.receiver?.has(Flag.Structural | Flag.ImplicitlyImplemented)
          ? edge.receiver
          : declared.parent!;
        if (!fitting.has(wanted)) fitting.set(wanted, fitOf(heirs, wanted, isSure));
        const kind = fitting.get(wanted);
        if (kind && edge.use !== EdgeUse.Mention) usages.push({ edge, kind });
      }
    }
    return usages;
  }

  private unresolved(entity: Entity): Usage[] {
    const { open, unresolvedCount } = this.graph.edges;
    if (unresolvedCount === 0) return [];
    return unresolvedNamesFor(entity)
      .flatMap((name) => open.get(name) ?? [])
      .filter(({ file }) => file !== entity.file && file.rules?.family === entity.file.rules?.family)
      .map((edge) => ({ edge, kind: "possible" }));
  }

  /** Calls on unknown receivers, whose name and number of arguments fit. */
  private byName(entity: Entity): Usage[] {
    if (entity.kind !== Kind.Function || entity.has(Flag.Constructor) || !entity.parent) return [];
    const isMember = entity.parent.kind !== Kind.Module;
    if (!isMember && !entity.parent.has(Flag.Global) && !entity.has(Flag.Global)) return [];
    const { file } = entity;
    const fits = new Map([[-1, true]]);
    const isAdded = isMember && (extendsForeignType(entity.parent) || entity.parent.subtypes.some(extendsForeignType));
    const names = [...(isMember ? [entity.key] : []), ...(!isMember || isAdded ? [GLOBAL_PREFIX + entity.key] : [])];
    return names
      .flatMap((name) => this.graph.edges.open.get(name) ?? [])
      .flatMap((edge): Usage[] => {
        if (
          edge.file.rules?.family !== file.rules?.family ||
          (entity.has(Flag.Private) &&
            edge.file.path !== file.path &&
            !file.rules?.names.seesPrivate?.(edge.file.path, file.path))
        )
          return [];
        const count = entity.has(Flag.LooseSignature | Flag.Getter | Flag.Setter) ? -1 : edge.argumentCount;
        const surplus = edge.file.rules?.calls.toleratesSurplus !== undefined;
        if (!fits.has(count))
          fits.set(count, !misfit(entity, { positional: count, keywords: [], spread: false }, surplus));
        return fits.get(count) ? [{ edge, kind: "possible" }] : [];
      });
  }
}

/** How a call through `wanted` gets to one of `types`; undefined when none has every method that it requires. */
function fitOf(types: Iterable<Entity>, wanted: Entity, isImplemented: boolean): EdgeKind | undefined {
  const count = ({ file, definition }: Entity): number => file.facts.lists[definition.parameters]!;
  const required = [...closureOf([wanted], directSupertypes)]
    .flatMap((part) => [...(part.members?.values() ?? [])].flat())
    .filter((member) => member.kind === Kind.Function && !member.has(Flag.Optional) && !member.isGone);
  let fit: EdgeKind | undefined;
  for (const type of types) {
    const providers = [...closureOf([type], directSupertypes)];
    const mayInherit = providers.some((provider) => provider.hasForeignSupertype);
    const offers = required.map((method) => providers.flatMap((provider) => membersIn(provider, method.name)));
    const all = (fits: (own: Entity, method: Entity) => boolean, mayLack: boolean): boolean =>
      offers.every((own, at) => (own.length === 0 ? mayLack : own.some((each) => fits(each, required[at]!))));
    if (isImplemented && all(sameParameters, false)) return "dispatch";
    // Types that are written differently may still be one, through an alias.
    if (all((own, method) => !isImplemented || count(own) === count(method), mayInherit)) fit = "possible";
  }
  return fit;
}
