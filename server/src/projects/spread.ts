// Carries a change from projects to their dependents, nearest first.
import { compareText } from "../base/paths";
import type { ReachedProject } from "../protocol/report";
import type { Link } from "./links";

/** A project that is reached at distance 1 by something other than a link. */
export type Seed = Pick<ReachedProject, "project" | "origin" | "scope">;

/** A dev dependency reaches its dependent and stops: it is no part of what the dependent ships. */
export function spread(
  changed: readonly string[],
  seeds: readonly Seed[],
  dependents: ReadonlyMap<string, readonly Link[]>,
): ReachedProject[] {
  const stepsFrom = (source: string, origin: string, distance: number): ReachedProject[] =>
    (dependents.get(source) ?? []).map(({ from, scope }) => {
      return { project: from, origin, distance, via: distance === 1 ? null : source, scope };
    });
  const listed = new Set(changed);
  const carried = new Set(changed);
  const reached: ReachedProject[] = [];
  let steps: ReachedProject[] = [
    ...seeds.map(({ project, origin, scope }) => ({ project, origin, distance: 1, via: null, scope })),
    ...changed.flatMap((project) => stepsFrom(project, project, 1)),
  ];
  while (steps.length > 0) {
    steps.sort((a, b) => compareText(a.project, b.project) || Number(a.scope === "dev") - Number(b.scope === "dev"));
    steps = steps.flatMap((step) => {
      if (!listed.has(step.project)) reached.push(step);
      listed.add(step.project);
      if (step.scope === "dev" || carried.has(step.project)) return [];
      carried.add(step.project);
      return stepsFrom(step.project, step.origin, step.distance + 1);
    });
  }
  return reached;
}
