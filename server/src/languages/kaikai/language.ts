// Kaikai. A module is a file, and its tests are blocks inside it.
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../../base/paths";
import type { ModuleLookup } from "../../facts/rules";
import type { FileView } from "../../repository/types";
import type { Language } from "../language";

function modules(view: FileView): ModuleLookup {
  const files = new Set(view.paths.filter((path) => path.endsWith(".kai")));
  const manifests = new Map(
    view.paths
      .filter((path) => fileNameOf(path) === "kai.toml")
      .map((path) => [directoryOf(path), view.text(path) ?? ""]),
  );

  /** Where a package that the nearest manifest depends on by path may keep the module `inner`. */
  function inDependency(from: string, name: string, inner: string): string[] {
    const home = [...directoriesAbove(from)].find((directory) => manifests.has(directory));
    const path = new RegExp(`^\\s*${name}\\s*=.*\\bpath\\s*=\\s*"([^"]+)"`, "m").exec(
      manifests.get(home ?? "\0") ?? "",
    )?.[1];
    return path === undefined
      ? []
      : ["", "src"].flatMap((folder) =>
          (inner ? [inner] : [name, "lib", "main"]).map((file) => joinPath(home!, path, folder, file)),
        );
  }

  return {
    resolve(specifier, from) {
      const [name = "", ...inner] = specifier.split(".");
      const roots = [...directoriesAbove(from)].flatMap((directory) =>
        ["", "src", "stdlib"].map((folder) => joinPath(directory, folder)),
      );
      const places = [
        ...inDependency(from, name, inner.join("/")),
        ...roots.map((root) => joinPath(root, name, ...inner)),
      ];
      const file = places.map((place) => `${place}.kai`).find((path) => files.has(path) && path !== from);
      return file === undefined ? "foreign" : { files: [file] };
    },
  };
}

export const kaikai: Language = {
  name: "Kaikai",
  family: "kaikai",
  extensions: [".kai"],
  extractor: () => import("./extract"),
  modules,
  files: { roleOf: (path) => (/_test\.kai$|(^|\/)tests?\/[^/]+$/.test(path) ? "test" : "source") },
  names: {},
  types: {},
  calls: {},
};
