// Turns the names and paths that manifests depend on into links between projects.
import { compareText, directoryOf } from "../base/paths";
import { type Declarations, type DeclaredProject, type Dependency, filesUnder, type Scope } from "./declarations";

/** `from` depends on `to`. */
export interface Link {
  from: string;
  to: string;
  scope: Scope;
}

/** When a dependency is declared in several scopes, the earliest here is the one that counts. */
const SCOPES: readonly Scope[] = ["runtime", "build", "optional", "dev"];

/** Dependencies that name nothing are added to their ecosystem's `unread`. */
export function linkProjects(
  ecosystems: readonly Declarations[],
  ownerOf: (directory: string) => string | undefined,
): Link[] {
  const links = new Map<string, Link>();
  for (const found of ecosystems) {
    const byName = new Map<string | undefined, string[]>();
    for (const { name, directory } of found.projects) byName.set(name, [...(byName.get(name) ?? []), directory]);

    const targetsOf = (project: DeclaredProject, dependency: Dependency): string[] => {
      if ("directory" in dependency) return targetsAt(dependency.directory, dependency.manifest, found, ownerOf);
      const candidates = byName.get(dependency.name) ?? [];
      if (candidates.length === 0 && dependency.local)
        found.complain(dependency.manifest, `it depends on the local ${dependency.name}, but no project has that name`);
      return closestTo(project.directory, candidates).map((directory) => directory || ".");
    };

    for (const project of found.projects) {
      const from = project.directory || ".";
      for (const dependency of project.dependencies) {
        for (const to of targetsOf(project, dependency)) {
          const { scope } = dependency;
          const known = links.get(`${from}\0${to}`);
          if (to !== from && (known === undefined || SCOPES.indexOf(scope) < SCOPES.indexOf(known.scope)))
            links.set(`${from}\0${to}`, { from, to, scope });
        }
      }
    }
  }
  return [...links.values()].sort((a, b) => compareText(a.from, b.from) || compareText(a.to, b.to));
}

function targetsAt(
  directory: string,
  manifest: string,
  found: Declarations,
  ownerOf: (directory: string) => string | undefined,
): string[] {
  if (/^\.\.(\/|$)|(^|\/)node_modules\//.test(directory)) return [];
  const owner = ownerOf(directory);
  if (owner === (directory || ".")) return [owner];
  // Build output is ignored by git, and a vendored copy or a fixture is part of the project around it.
  const isOutput = /(^|\/)(dist|build|out|lib|pkg)$/.test(directory) && owner === (directoryOf(directory) || ".");
  if (isOutput || found.view.has(directory) || filesUnder(found.view, directory).length > 0)
    return owner === undefined ? [] : [owner];
  found.complain(manifest, `it depends on ${directory}, where there is no project`);
  return [];
}

/** Of projects that share a name, those nearest in the tree. A tie keeps them all, which errs towards reaching. */
function closestTo(directory: string, candidates: readonly string[]): string[] {
  const folders = directory.split("/");
  const sharedFolders = (other: string): number => {
    const differing = other.split("/").findIndex((folder, index) => folder !== folders[index]);
    return differing < 0 ? other.split("/").length : differing;
  };
  const others = candidates.filter((candidate) => candidate !== directory);
  // A project that names itself, as Python's extras do, means itself and not a namesake.
  if (others.length < candidates.length) return [];
  const most = Math.max(...others.map(sharedFolders));
  return others.filter((candidate) => sharedFolders(candidate) === most);
}
