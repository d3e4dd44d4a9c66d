// Cargo.toml: path dependencies, those inherited from the workspace, and registry crates patched with a path.
import { parse } from "smol-toml";
import { type Table, tableAt, textAt, valueAt } from "../../data";
import { directoriesAbove, directoryOf, joinPath } from "../../paths";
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

      const rootManifest = workspaceManifestOf(manifest, documents);
      const root = documents.get(rootManifest);
      const dependencies: Dependency[] = [];
      for (const { key, entry, scope } of entriesOf(document)) {
        const isInherited = valueAt(entry, "workspace") === true;
        const source = isInherited ? valueAt(root, "workspace", "dependencies", key) : entry;
        if (source === undefined) found.complain(manifest, `it inherits ${key}, which its workspace does not declare`);
        const path = textAt(source, "path");
        const patch = Object.values(tableAt(root, "patch"))
          .map((registry) => textAt(registry, textAt(source, "package") ?? key, "path"))
          .find((patched) => patched !== undefined);
        if (path !== undefined)
          dependencies.push({ manifest, scope, directory: pathFrom(isInherited ? rootManifest : manifest, path) });
        else if (patch !== undefined) dependencies.push({ manifest, scope, directory: pathFrom(rootManifest, patch) });
      }
      found.addProject(manifest, textAt(document, "package", "name"), dependencies);
    }
  },
};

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
