// The Report's list of callers.
import { compareText } from "../base/paths";
import type { SourceFile } from "../graph/model";
import type { Caller, ReachedCaller } from "../protocol/report";
import type { CallerWalk, Reached, ReachedUse } from "./caller-walk";
import { callerOf, type Context, describeCaller, isTested, nameOf, placeOf } from "./context";
import { Topic } from "./derived";
import { isEntryPoint } from "./protection";
import type { Start } from "./starts";

/** Callers beyond distance 1 that a Report lists. The walk itself, and so the tests and the radius, is never cut. */
export const MAX_DISTANT_CALLERS = 500;

const LISTED_CALLS = new Topic<string, { listed: ReachedUse[]; omitted: number }>("for good");

/** Beyond distance 1, only sure calls from source are listed. */
export function listedCalls({ derived }: Context, walk: CallerWalk): { listed: ReachedUse[]; omitted: number } {
  return derived.remember(LISTED_CALLS, derived.keyOf([walk]), () => {
    const seen = new Map<SourceFile, Set<number>>();
    const isFirst = ({ edge }: ReachedUse): boolean => {
      const references = seen.get(edge.file) ?? new Set<number>();
      seen.set(edge.file, references);
      return references.size !== references.add(edge.reference).size;
    };
    const near = walk.calls.filter(({ target }) => target.distance === 0);
    const far = walk.calls.filter(
      ({ target, kind, edge }) => target.distance > 0 && kind !== "possible" && !edge.from.isTestCode,
    );
    const [listed, distant] = [
      [...near.filter(({ kind }) => kind !== "possible"), ...near.filter(({ kind }) => kind === "possible")].filter(
        isFirst,
      ),
      far.filter(isFirst),
    ];
    return {
      listed: [...listed, ...distant.slice(0, MAX_DISTANT_CALLERS)],
      omitted: Math.max(distant.length - MAX_DISTANT_CALLERS, 0),
    };
  });
}

function protectionRank({ test, edge, tested, hits, flaky_only }: Caller): number {
  if (test || edge === "possible") return test ? 5 : 4;
  if (!tested || hits === 0) return tested ? 1 : 0;
  return flaky_only ? 2 : 3;
}

type Callee = Pick<ReachedCaller, "calls" | "calls_file" | "distance" | "origins">;

function calleeOf({ entity, distance, origins }: Reached, starts: readonly Start[]): Callee {
  return {
    calls: nameOf(entity),
    calls_file: entity.file.path,
    distance: distance + (origins.every((origin) => starts[origin]!.provider) ? 2 : 1),
    origins: [...new Set(origins.flatMap((origin) => starts[origin]!.reportIndex ?? []))].sort((a, b) => a - b),
  };
}

/** Critical code first; then the least protected, the most used and the most run. */
export function callersOf(context: Context, calls: readonly ReachedUse[], starts: readonly Start[]): ReachedCaller[] {
  const entryPoints = new Map<SourceFile, boolean>();
  const callees = new Map<Reached, Callee>();
  const ranked = calls.map((call) => {
    const { target } = call;
    if (!callees.has(target)) callees.set(target, calleeOf(target, starts));
    const caller: ReachedCaller = Object.assign(describeCaller(context, call), callees.get(target)!);
    if (!caller.tested && !caller.test) {
      const { file } = call.edge;
      if (!entryPoints.has(file)) entryPoints.set(file, isEntryPoint(context, file));
      if (entryPoints.get(file)) caller.entry_point = true;
    }
    return { caller, protection: protectionRank(caller), fanIn: caller.test ? 0 : callerOf(call.edge).incoming.length };
  });
  ranked.sort((first, second) => {
    const [a, b] = [first.caller, second.caller];
    return (
      Number(b.critical ?? false) - Number(a.critical ?? false) ||
      a.distance - b.distance ||
      first.protection - second.protection ||
      second.fanIn - first.fanIn ||
      (b.hits ?? 0) - (a.hits ?? 0) ||
      compareText(a.file, b.file) ||
      a.line - b.line ||
      compareText(a.calls, b.calls)
    );
  });
  return ranked.map(({ caller }) => caller);
}

/** A seam's consumers, as callers of its provider. */
export function consumersOf(context: Context, starts: readonly Start[]): ReachedCaller[] {
  return starts.flatMap(({ entity, provider }) => {
    if (!provider || !entity.parent) return [];
    const use = { edge: "exact" as const, test: entity.isTestCode, tested: isTested(context, entity) };
    return [
      {
        ...placeOf(entity),
        ...use,
        calls: provider.name,
        calls_file: provider.file,
        distance: 1,
        origins: [],
        seam: true as const,
      },
    ];
  });
}
