import type { Snapshot } from "../repository/types";
import type { Difference } from "./manifests";

export const holds = ({ stored, unsaved }: Snapshot, path: string): boolean => stored.has(path) || unsaved.has(path);

/** While `stored` is the same object, this costs nothing for each file of the repository. */
export function differenceBetween(before: Snapshot | undefined, after: Snapshot): Difference {
  if (!before) return { paths: new Set([...after.unsaved.keys(), ...after.stored.keys()]), moved: true };
  const paths = new Set<string>();
  for (const side of ["unsaved", "stored"] as const) {
    if (before[side] === after[side]) continue;
    for (const [path, content] of after[side]) if (before[side].get(path) !== content) paths.add(path);
    for (const path of before[side].keys()) if (!after[side].has(path)) paths.add(path);
  }
  return { paths, moved: [...paths].some((path) => holds(before, path) !== holds(after, path)) };
}
