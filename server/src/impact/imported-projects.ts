// A resolved import across projects is a dependency between them, whatever their manifests say.
import { compareText } from "../base/paths";
import { EdgeUse } from "../graph/model";
import type { Link } from "../projects/links";
import type { ProjectGraph } from "../projects/projects";
import { type Derived, Topic } from "./derived";

/** An import that comes or goes changes the uses of a module. */
const JOINED = new Topic<ProjectGraph, ProjectGraph>((_, { stale }) => [...stale].every(({ parent }) => parent));

export function joinedByImports(derived: Derived, projects: ProjectGraph): ProjectGraph {
  if (projects.all.length < 2) return projects;
  return derived.remember(JOINED, projects, () => {
    const owners = new Map(derived.graph.sources.map((file) => [file, projects.projectOf(file.path)]));
    const declared = new Set(projects.links.map(({ from, to }) => `${from}\0${to}`));
    const added = new Map<string, Link>();
    for (const [{ module }, to] of owners) {
      for (const { file, use, uncertain, origin } of module.incoming) {
        const from = owners.get(file);
        if (!from || !to || from === to || uncertain || origin !== "name") continue;
        const key = `${from}\0${to}`;
        if ((use !== EdgeUse.Load && use !== EdgeUse.TypeLoad) || declared.has(key)) continue;
        const isShipped = file.role === "source" && !file.rules?.files.isConfiguration?.(file.path);
        if (isShipped || !added.has(key)) added.set(key, { from, to, scope: isShipped ? "runtime" : "dev" });
      }
    }
    const links = [...added].sort(([a], [b]) => compareText(a, b)).map(([, link]) => link);
    return links.length > 0 ? projects.withLinks(links) : projects;
  });
}
