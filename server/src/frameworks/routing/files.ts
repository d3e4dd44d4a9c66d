// What the JavaScript frameworks that find code by its place have in common.
import { directoryOf, fileNameOf } from "../../base/paths";
import { MIDDLEWARE, ROUTE } from "../../facts/channels";
import { type Definition, Flag, Kind } from "../../facts/facts";
import type { PlacedEnd } from "../../facts/rules";
import { isUnder } from "../../projects/declarations";
import { readPlaces, textsOf } from "../../projects/module-settings";
import { entriesOf } from "../../projects/scripts/places";
import type { FileView } from "../../repository/types";
import { pathOfFolders } from "./pages";

/** The folders whose package.json depends on a library, or that hold its configuration. Deepest first. */
export function homesOf(view: FileView, library: string, configuration?: RegExp): string[] {
  const shows = (path: string): boolean =>
    path.endsWith("package.json")
      ? new RegExp(`"${library}"\\s*:`).test(view.text(path) ?? "")
      : configuration !== undefined && path.includes(".config.") && configuration.test(fileNameOf(path));
  return [...new Set(view.paths.filter(shows).map(directoryOf))].sort((a, b) => b.length - a.length);
}

export const homeOf = (homes: readonly string[], path: string): string | undefined =>
  homes.find((home) => isUnder(path, home));

export const pathFrom = (home: string, path: string): string => (home === "" ? path : path.slice(home.length + 1));

/** The folders under one setting of a configuration script, such as `svelte.config`, as they are written. */
export function foldersIn(view: FileView, stem: string, setting: string): string[] {
  return [".ts", ".js", ".mts", ".mjs"]
    .filter((extension) => view.text(stem + extension)?.includes(setting))
    .flatMap((extension) => readPlaces(view, stem + extension))
    .flatMap(([name, value]) =>
      name === setting
        ? [value].flat().flatMap((each) => textsOf(entriesOf(each).find(([key]) => key === "path")?.[1] ?? each))
        : [],
    );
}

/** The code that a file exports. An export may be another name for any of its definitions, so then all of them count. */
function exportedCode(definitions: readonly Definition[]): number[] {
  const topLevel = [...definitions.entries()].filter(([, { parent }]) => parent === 0);
  const code = topLevel.filter(([, { kind }]) => kind === Kind.Function || kind === Kind.Value || kind === Kind.Type);
  const lines = new Set(topLevel.filter(([, { flags }]) => flags & Flag.Exported).map(([, { line }]) => line));
  const exported = code.filter(([, { line }]) => lines.has(line));
  return (new Set(exported.map(([, { line }]) => line)).size < lines.size ? code : exported).map(([index]) => index);
}

const provided = (definitions: readonly Definition[], channel: string, keys: string[]): PlacedEnd[] =>
  [0, ...exportedCode(definitions)].map((definition) => ({ side: "provides", definition, channel, keys }));

/** The file, with all that it exports, answers requests for a path. An empty method means any. */
export const servedAt = (definitions: readonly Definition[], method: string, path: string): PlacedEnd[] =>
  // `[[lang]]` may be left out.
  provided(definitions, ROUTE, [method, `/${pathOfFolders(path).replaceAll(/\[\[(\w+)\]\]/g, ":$1?")}`]);

export const runForEveryRequest = (definitions: readonly Definition[]): PlacedEnd[] =>
  provided(definitions, MIDDLEWARE, []);
