import { joinPath } from "../../base/paths";
import type { ModuleLookup } from "../../facts/rules";
import type { FileView } from "../../repository/types";
import type { Framework, LookupExtension } from "../framework";
import { foldersIn, homeOf, homesOf, pathFrom, runForEveryRequest, servedAt } from "../routing/files";
import { pathOfFolders } from "../routing/pages";

const AROUND_PAGES = /^src\/(hooks(\.\w+)?\.[jt]s$|params\/|routes\/(.*\/)?\+error[.@])/;

function readProjects(view: FileView, language: ModuleLookup): LookupExtension | undefined {
  const homes = homesOf(view, "@sveltejs/kit", /^svelte\./);
  if (homes.length === 0) return undefined;
  // The tsconfig that defines `$lib` is generated, and not in a fresh clone.
  const libraries = new Map(homes.map((home) => [home, foldersIn(view, joinPath(home, "svelte.config"), "lib")[0]]));
  return {
    resolve(specifier, from) {
      const home = specifier.includes("$") ? homeOf(homes, from) : undefined;
      if (home === undefined) return undefined;
      if (/^\$(app\/|env\/|service-worker$)/.test(specifier)) return "foreign";
      const inLibrary = specifier.replace(/^(\w+:)?\$lib(?=\/|$)/, `$1./${libraries.get(home) ?? "src/lib"}`);
      const target = inLibrary === specifier ? "missing" : language.resolve(inLibrary, joinPath(home, "_"));
      return target === "missing" ? undefined : target;
    },
    endsOf(path, role, definitions) {
      const home = role === "source" ? homeOf(homes, path) : undefined;
      if (home === undefined) return [];
      if (AROUND_PAGES.test(pathFrom(home, path))) return runForEveryRequest(definitions);
      const page = /^src\/routes\/(.*)\+page[.@]/.exec(pathFrom(home, path))?.[1];
      return page === undefined ? [] : servedAt(definitions, "", page);
    },
  };
}

export const svelteKit: Framework = {
  name: "SvelteKit",
  families: ["javascript"],
  lookup: readProjects,
  isEntryPoint: (path) => /(^|\/)(\+(page|layout|server|error)[.@\w]*|src\/hooks\.(server|client)\.\w+)$/.test(path),
  routeOfFile: (path) => /(?:^|\/)routes\/(.*)\+server\.\w+$/.exec(path)?.[1]?.replaceAll(/\([^/]*\)\//g, ""),
  pageOfFile(path) {
    const [, folders, name] = /(?:^|\/)routes\/(.*)\+(page|server|layout)[.\w@]*$/.exec(path) ?? [];
    return folders === undefined
      ? undefined
      : { kind: name === "layout" ? "layout" : "page", path: pathOfFolders(folders) };
  },
};
