// Walks from changed definitions to their callers, function by function.
import { Flag, Kind } from "../facts/facts";
import { EdgeUse, type Entity } from "../graph/model";
import type { Usage } from "../graph/uses";
import { isRuntimeUse } from "./context";
import { type Derived, Topic } from "./derived";

export interface Reached {
  entity: Entity;
  /** 0 for what changed, and for the neighbours in its file that carry the change on. */
  distance: number;
  /** The starting points that it is nearest to, as their positions. */
  origins: number[];
  /** The next link towards the change. */
  via: Reached | undefined;
}

export interface ReachedUse extends Usage {
  target: Reached;
}

export interface CallerWalk {
  reached: ReadonlyMap<Entity, Reached>;
  /** Nearest first. */
  calls: ReachedUse[];
  /** Mentions, as types, of types that changed. */
  mentions: ReachedUse[];
}

const MAX_ORIGINS = 50;

const WALK = new Topic<string, CallerWalk>(
  ({ reached }, { stale }) => ![...stale].some((entity) => reached.has(entity)),
);

export function walkCallers(derived: Derived, starts: readonly Entity[], depth = Infinity): CallerWalk {
  // What nothing uses is left out of the key, so that a name being typed finds the same calls at every key.
  const used = starts.map((entity) => (derived.uses.of(entity).length > 0 ? entity : undefined));
  const key = `${depth} ${derived.keyOf(used.map((entity) => entity ?? WALK))}`;
  const known = derived.remember(WALK, key, () => walk(derived, used, depth));
  if (!used.includes(undefined)) return known;
  const reached = new Map<Entity, Reached>();
  for (const [origin, entity] of starts.entries())
    if (!used[origin]) reached.set(entity, { entity, distance: 0, origins: [origin], via: undefined });
  for (const [entity, link] of known.reached) if (!reached.has(entity)) reached.set(entity, link);
  return { ...known, reached };
}

function walk({ uses }: Derived, starts: readonly (Entity | undefined)[], depth: number): CallerWalk {
  const reached = new Map<Entity, Reached>();
  const [calls, mentions]: [ReachedUse[], ReachedUse[]] = [[], []];
  const carries = (usage: Usage, target: Entity): boolean =>
    isRuntimeUse(usage, target) &&
    usage.kind !== "possible" &&
    usage.edge.from.kind !== Kind.Module &&
    !usage.edge.from.isTestCode;

  for (const [origin, entity] of starts.entries())
    if (entity) reached.set(entity, { entity, distance: 0, origins: [origin], via: undefined });
  for (const [origin, start] of starts.entries()) {
    if (!start) continue;
    const queue = [reached.get(start)!];
    for (const target of queue) {
      for (const usage of uses.of(target.entity)) {
        const { from, file } = usage.edge;
        if (file.path !== start.file.path || !carries(usage, target.entity)) continue;
        const neighbour = reached.get(from) ?? { entity: from, distance: 0, origins: [], via: target };
        if (neighbour.origins.includes(origin) || neighbour.origins.length >= MAX_ORIGINS) continue;
        neighbour.origins.push(origin);
        reached.set(from, neighbour);
        queue.push(neighbour);
      }
    }
  }

  // A map's iteration takes in what is added meanwhile, which makes this a breadth-first search.
  for (const target of reached.values()) {
    const { entity, distance } = target;
    if (distance >= depth) break;
    const isChangedType = !target.via && (entity.kind === Kind.Type || entity.has(Flag.Abstract));
    for (const usage of uses.of(entity)) {
      if (usage.edge.use === EdgeUse.Mention && isChangedType) mentions.push({ ...usage, target });
      if (!isRuntimeUse(usage, entity)) continue;
      calls.push({ edge: usage.edge, kind: usage.kind, target });
      if (!carries(usage, entity)) continue;
      const known = reached.get(usage.edge.from);
      if (!known)
        reached.set(usage.edge.from, {
          entity: usage.edge.from,
          distance: distance + 1,
          origins: target.origins,
          via: target,
        });
      else if (known.distance > distance && known.origins !== target.origins) {
        known.origins = [...new Set([...known.origins, ...target.origins])].slice(0, MAX_ORIGINS);
      }
    }
  }
  return { reached, calls, mentions };
}
