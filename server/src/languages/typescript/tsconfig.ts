// What tsconfig.json and jsconfig.json say about where modules are, with `extends` applied.
import picomatch from "picomatch";
import { isTable, listAt, type Table, tableAt, textAt, textsAt } from "../../base/data";
import { directoryOf, joinPath } from "../../base/paths";
import { readJsonSettings } from "../../projects/settings-files";
import type { FileView } from "../../repository/types";

/** Every path is relative to the repository's root. */
export interface CompilerConfiguration {
  baseUrl?: string;
  /** Relative to `baseUrl`, or else to `pathsHome`. */
  paths?: Table;
  pathsHome?: string;
  outDir?: string;
  declarationDir?: string;
  rootDir?: string;
  /** Folders whose files import each other as if they lay in one. */
  rootDirs?: string[];
  /** Its `include` and `files`. */
  included?: string[];
  references: string[];
}

/** JSON with comments and trailing commas. A broken file gives as much as could be read. */
export function readJson(view: FileView, path: string): Table {
  return tableAt(readJsonSettings(view, path).value);
}

export const CONFIGURATION_NAME = /(^|\/)[tj]sconfig[^/]*\.json$/;

/** `locate` turns a package's name and subpath into a path. */
export function readCompilerConfiguration(
  view: FileView,
  path: string,
  locate: (specifier: string) => string | undefined,
): CompilerConfiguration {
  const fileAt = (place: string | undefined): string | undefined =>
    place === undefined
      ? undefined
      : [place, `${place}.json`, joinPath(place, "tsconfig.json")].find((file) => view.has(file));
  const merged: CompilerConfiguration = { references: [] };
  const seen = new Set<string>();

  function apply(file: string): void {
    if (seen.has(file)) return;
    seen.add(file);
    const [json, directory] = [readJson(view, file), directoryOf(file)];
    for (const base of textsAt(json, "extends")) {
      const found = fileAt(base.startsWith(".") ? joinPath(directory, base) : locate(base));
      if (found !== undefined) apply(found);
    }
    const options = tableAt(json, "compilerOptions");
    for (const key of ["baseUrl", "outDir", "declarationDir", "rootDir"] as const) {
      const value = textAt(options, key);
      if (value !== undefined) merged[key] = placeOf(value, directory, directoryOf(path));
    }
    if (isTable(options.paths)) [merged.paths, merged.pathsHome] = [options.paths, directory];
    const placed = (written: string): string => placeOf(written, directory, directoryOf(path));
    if (options.rootDirs) merged.rootDirs = textsAt(options, "rootDirs").map(placed);
    if (json.include ?? json.files)
      merged.included = [...textsAt(json, "include"), ...textsAt(json, "files")].map(placed);
    if (file !== path) return;
    for (const reference of listAt(json, "references")) {
      const found = fileAt(joinPath(directory, textAt(reference, "path") ?? ""));
      if (found !== undefined) merged.references.push(found);
    }
  }

  apply(path);
  return merged;
}

/** `${configDir}` is the folder of the configuration in use, not of the one that it extends. */
export function placeOf(written: string, directory: string, configDirectory: string): string {
  const value = written.replaceAll("\\", "/");
  const variable = "${configDir}";
  return value.startsWith(variable)
    ? joinPath(configDirectory, `.${value.slice(variable.length)}`)
    : joinPath(directory, value);
}

const matchers = new WeakMap<CompilerConfiguration, (path: string) => boolean>();

/** Whether the configuration names a file among its own. */
export function includes(configuration: CompilerConfiguration, path: string): boolean {
  if (!matchers.has(configuration)) {
    const globs = (configuration.included ?? []).flatMap((glob) => (glob ? [glob, `${glob}/**`] : ["**"]));
    matchers.set(configuration, picomatch(globs, { dot: true }));
  }
  return matchers.get(configuration)!(path);
}
