// The aliases and module roots that bundlers and test runners are configured with. No configuration is run.
import { isTable, tableAt } from "../base/data";
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../base/paths";
import type { FileView } from "../repository/types";
import { isSearchedForManifests } from "./folders";
import { entriesOf, PLACE_SETTING, type PlaceValue } from "./scripts/places";
import { readScriptSettings } from "./scripts/script-settings";
import { readJsonSettings } from "./settings-files";

export interface Alias {
  pattern: RegExp;
  /** What `specifier.replace(pattern, …)` is given. With no leading "/", it names a package or starts from `home`. */
  targets: string[];
  home: string;
}

export interface ModuleSettings {
  aliases: Alias[];
  /** Folders in which a bare specifier is looked for. */
  roots: string[];
}

const TOOL =
  /^((vite|vitest|webpack|rspack|rsbuild|rollup|rolldown|babel|jest|next|nuxt|svelte|astro|craco|vue|electron\.vite)([.-][\w.-]+)?\.([cm]?[jt]s|json)|\.babelrc(\.\w+)?|config-overrides\.js|package\.json)$/;
/** Application code has files such as `vite-plugin.ts` too. */
const IS_SETTINGS = /conf|^(webpack\.|jest-.*json$|\.babelrc|package\.json|vitest\.(workspace|shared))/;
const WORTH_READING =
  /[aA]lias|moduleNameMapper|modulePaths|moduleDirectories|module-resolver|resolve\b[^]*\bmodules\b/;

function placesInJson(value: unknown): [string, PlaceValue][] {
  const converted = (each: unknown): PlaceValue => {
    if (Array.isArray(each)) return each.map(converted);
    if (isTable(each)) return { entries: Object.entries(each).map(([key, inner]) => [key, converted(inner)]) };
    return typeof each === "string" ? each : null;
  };
  return Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(
    ([key, inner]): [string, PlaceValue][] =>
      PLACE_SETTING.test(key) ? [[key, converted(inner)]] : placesInJson(inner),
  );
}

/** The settings about places in one configuration file. */
export function readPlaces(view: FileView, path: string): [name: string, value: PlaceValue][] {
  if (/\.[cm]?[jt]s$/.test(path)) return readScriptSettings(view, path).places;
  const json = tableAt(readJsonSettings(view, path).value);
  if (fileNameOf(path) !== "package.json") return placesInJson(json);
  return placesInJson([json.jest, json.babel, { alias: json._moduleAliases ?? json.alias }]);
}

export const textsOf = (value: PlaceValue | undefined): string[] =>
  [value].flat().filter((each) => typeof each === "string");

function compile(source: string): RegExp | undefined {
  try {
    return new RegExp(source);
  } catch {
    return undefined;
  }
}

/** `@money` also stands for `@money/fare`. Webpack's `money$` does not, and Babel's `^money` is an expression. */
function patternOf(key: string): string {
  if (key.startsWith("^")) return key;
  const escaped = key.replace(/\$$|\/\*$/, "").replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return `^${escaped}${key.endsWith("$") ? "$" : key.endsWith("/") ? "" : "(?=/|$)"}`;
}

function readSettingsOf(view: FileView, path: string, home: string, settings: ModuleSettings): void {
  const places = readPlaces(view, path);
  const valuesOf = (name: RegExp): PlaceValue[] => places.flatMap(([key, value]) => (name.test(key) ? [value] : []));
  const rootDir = joinPath(directoryOf(path), textsOf(valuesOf(/^rootDir$/)[0])[0] ?? "");
  const placed = (written: string): string => {
    const target = written.replace(/\\(\d)/g, "$$$1").replace(/\/\*$/, "");
    if (target.startsWith("<rootDir>")) return `/${rootDir}/${target.slice("<rootDir>".length)}`;
    if (target.startsWith(".")) return `/${directoryOf(path)}/${target}`;
    // Vite starts an absolute path at the project.
    return target.startsWith("/") ? `/${home}${target}` : target;
  };
  const addAlias = (source: string, value: PlaceValue | undefined): void => {
    const pattern = compile(source);
    if (pattern) settings.aliases.push({ pattern, targets: textsOf(value).map(placed), home });
  };
  for (const table of valuesOf(/lias/).flat()) {
    const { find, name, replacement, alias } = Object.fromEntries(entriesOf(table));
    const key = find ?? (alias ? name : undefined);
    if (typeof key === "string") addAlias(patternOf(key), replacement ?? alias);
    else if (key && "regex" in key) addAlias(key.regex, replacement);
    else for (const [each, value] of entriesOf(table)) addAlias(patternOf(each), value);
  }
  // Jest replaces all of a specifier in which it finds the pattern.
  for (const [source, value] of valuesOf(/^moduleNameMapper$/).flatMap(entriesOf))
    addAlias(`^.*?(?:${source}).*$`, value);
  const name = fileNameOf(path);
  const roots = /babel|package/.test(name)
    ? /^(root|module[PD]\w+)$/
    : name.startsWith("nuxt")
      ? /^$/
      : /^module(s|[PD]\w+)$/;
  for (const root of valuesOf(roots).flatMap(textsOf).map(placed))
    if (!root.includes("node_modules"))
      settings.roots.push(joinPath(root.startsWith("/") ? `.${root}` : `./${home}/${root}`));
}

/** By the folder of the package that they apply to. */
export function readModuleSettings(view: FileView): Map<string, ModuleSettings> {
  const all = new Map<string, ModuleSettings>();
  for (const path of view.paths) {
    if (!/conf|webpack|jest-|babelrc|package\.json|vitest\./.test(path)) continue;
    const name = fileNameOf(path);
    if (!TOOL.test(name) || !IS_SETTINGS.test(name) || !isSearchedForManifests(path)) continue;
    if (!WORTH_READING.test(view.text(path) ?? "")) continue;
    const home = [...directoriesAbove(path)].find((folder) => view.has(joinPath(folder, "package.json"))) ?? "";
    if (!all.has(home)) all.set(home, { aliases: [], roots: [] });
    readSettingsOf(view, path, home, all.get(home)!);
  }
  return all;
}

/** Whether an alias or a tsconfig path leads out of its own project, so that only imports show what depends on what. */
export function aliasesCrossProjects(view: FileView, projectOf: (path: string) => string | undefined): boolean {
  const leaves = (home: string, target: string): boolean => {
    const project = projectOf(joinPath(target, "_"));
    return project !== undefined && project !== projectOf(joinPath(home, "_"));
  };
  const compilers = view.paths.filter(
    (path) => /(^|\/)[tj]sconfig[^/]*\.json$/.test(path) && isSearchedForManifests(path),
  );
  return (
    compilers.some((path) => {
      const { paths, baseUrl } = tableAt(readJsonSettings(view, path).value, "compilerOptions");
      const base = joinPath(directoryOf(path), typeof baseUrl === "string" ? baseUrl : "");
      return Object.values(tableAt(paths))
        .flat()
        .some((target) => projectOf(path) === undefined || leaves(directoryOf(path), joinPath(base, String(target))));
    }) ||
    [...readModuleSettings(view).values()].some(({ aliases }) =>
      aliases.some(({ home, targets }) =>
        targets.some((each) => each.startsWith("/") && leaves(home, joinPath(`.${each}`))),
      ),
    )
  );
}
