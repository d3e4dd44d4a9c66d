// Cargo.toml: path dependencies, those inherited from the workspace, and registry crates patched with a path.
import { parse } from "smol-toml";
import { type Table, tableAt, textAt, valueAt } from "../../base/data";
import { directoriesAbove, directoryOf, joinPath } from "../../base/paths";
import { type Dependency, type Ecosystem, named, pathFrom, type Scope } from "../declarations";

const SCOPES: Record<string, Scope> = {
  dependencies: "runtime",
  "build-dependencies": "build",
  build_dependencies: "build",
  "dev-dependencies": "dev",
  dev_dependencies: "dev",
};

export const cargo: Ecosystem = {
  fileNames: /^Cargo\.(toml|lock)$/,
  read(manifests, found) {
    const documents = found.parseEach<Table>(named(manifests, "Cargo.toml"), parse);
    for (const [manifest, document] of documents) {
      if ("workspace" in document)
        found.workspaces.push({ directory: directoryOf(manifest), files: ["Cargo.toml", "Cargo.lock"] });
      if (!("package" in document) && "workspace" in document) continue;

      const dependencies: Dependency[] = [];
      for (const { key, scope, directory, isDeclared } of dependenciesOf(manifest, documents)) {
        if (!isDeclared) found.complain(manifest, `it inherits ${key}, which its workspace does not declare`);
        if (directory !== undefined) dependencies.push({ manifest, scope, directory });
      }
      found.addProject(manifest, textAt(document, "package", "name"), dependencies);
    }
  },
};

interface CargoDependency {
  key: string;
  scope: Scope;
  /** Undefined for a crate from elsewhere. */
  directory: string | undefined;
  isDeclared: boolean;
}

export function* dependenciesOf(manifest: string, documents: ReadonlyMap<string, Table>): Generator<CargoDependency> {
  const rootManifest = workspaceManifestOf(manifest, documents);
  const root = documents.get(rootManifest);
  for (const { key, entry, scope } of entriesOf(documents.get(manifest)!)) {
    const isInherited = valueAt(entry, "workspace") === true;
    const source = isInherited ? valueAt(root, "workspace", "dependencies", key) : entry;
    const path = textAt(source, "path");
    const patch = Object.values(tableAt(root, "patch"))
      .map((registry) => textAt(registry, textAt(source, "package") ?? key, "path"))
      .find((patched) => patched !== undefined);
    const written = path ?? patch;
    const base = isInherited || path === undefined ? rootManifest : manifest;
    yield {
      key,
      scope,
      directory: written === undefined ? undefined : pathFrom(base, written),
      isDeclared: source !== undefined,
    };
  }
}

/** A package outside any workspace is its own root. */
function workspaceManifestOf(manifest: string, documents: ReadonlyMap<string, Table>): string {
  const stated = textAt(documents.get(manifest), "package", "workspace");
  const directories = stated === undefined ? [...directoriesAbove(manifest)] : [pathFrom(manifest, stated)];
  const candidates = directories.map((directory) => joinPath(directory, "Cargo.toml"));
  return candidates.find((path) => valueAt(documents.get(path), "workspace") !== undefined) ?? manifest;
}

function* entriesOf(document: Table): Generator<{ key: string; entry: unknown; scope: Scope }> {
  for (const holder of [document, ...Object.values(tableAt(document, "target"))])
    for (const [table, scope] of Object.entries(SCOPES))
      for (const [key, entry] of Object.entries(tableAt(holder, table)))
        yield { key, entry, scope: scope === "runtime" && valueAt(entry, "optional") === true ? "optional" : scope };
}
