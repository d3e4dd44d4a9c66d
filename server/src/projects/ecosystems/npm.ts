// package.json, with the workspaces of npm, yarn, pnpm and bun.
import { isTable, type Table, tableAt, textAt } from "../../base/data";
import { directoriesAbove, directoryOf, joinPath } from "../../base/paths";
import { type Dependency, type Ecosystem, isUnder, named, pathFrom, type Scope } from "../declarations";

const WORKSPACE_FILES = [
  "package.json",
  "package-lock.json",
  "npm-shrinkwrap.json",
  "yarn.lock",
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  "bun.lock",
  "bun.lockb",
];

const SCOPES: Record<string, Scope> = {
  dependencies: "runtime",
  peerDependencies: "runtime",
  optionalDependencies: "optional",
  devDependencies: "dev",
};

export const npm: Ecosystem = {
  fileNames: new RegExp(`^(${WORKSPACE_FILES.join("|").replaceAll(".", "\\.")})$`),
  read(manifests, found) {
    const paths = named(manifests, "package.json");
    const packages = found.parseEach(paths, parsePackage);
    const roots = new Set(named(manifests, "pnpm-workspace.yaml").map(directoryOf));
    for (const [manifest, json] of packages) if (json.workspaces) roots.add(directoryOf(manifest));
    for (const directory of roots) found.workspaces.push({ directory, files: WORKSPACE_FILES });

    for (const [manifest, json] of packages) {
      const directory = directoryOf(manifest);
      const has = (...keys: string[]): boolean => keys.some((key) => key in json);
      // pnpm keeps its settings in the workspace file even when there is only one package.
      const hasMembers = roots.has(directory) && paths.some((path) => path !== manifest && isUnder(path, directory));
      if (hasMembers && !has("main", "exports", "bin")) continue;
      // A file such as {"type": "module"} only tells Node how to load a part of the package around it.
      const isMarker =
        !has("name", "scripts", ...Object.keys(SCOPES)) &&
        [...directoriesAbove(directory)].some(
          (above) => !roots.has(above) && packages.has(joinPath(above, "package.json")),
        );
      if (!isMarker) found.addProject(manifest, textAt(json, "name"), dependenciesOf(manifest, json));
    }
  },
};

function parsePackage(text: string): Table {
  const json: unknown = JSON.parse(text);
  if (!isTable(json)) throw new Error("it is not a JSON object");
  return json;
}

function dependenciesOf(manifest: string, json: Table): Dependency[] {
  return Object.entries(SCOPES).flatMap(([field, scope]) =>
    Object.entries(tableAt(json, field)).flatMap(([name, range]): Dependency[] => {
      if (typeof range !== "string" || /\.(tgz|tar|tar\.gz)$/.test(range)) return [];
      const path = /^(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?(?:\/|$)))(.*)/.exec(range)?.[1];
      if (path !== undefined) return [{ manifest, scope, directory: pathFrom(manifest, path) }];
      if (range.startsWith("workspace:"))
        return [{ manifest, scope, name: /^workspace:(@?[^@]+)@/.exec(range)?.[1] ?? name, local: true }];
      // An alias of a package to its own name is linked like a plain range.
      if (`${range}@`.startsWith(`npm:${name}@`)) return [{ manifest, scope, name }];
      // Any other alias, a URL or "owner/repository" is fetched from elsewhere, whatever it is called here.
      return /^(?!catalog:)[a-z+]+:|\//.test(range) ? [] : [{ manifest, scope, name }];
    }),
  );
}
