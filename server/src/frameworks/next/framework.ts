import type { Page } from "../../facts/rules";
import type { Framework, LookupExtension } from "../framework";
import { homeOf, homesOf, pathFrom, runForEveryRequest, servedAt } from "../routing/files";
import { pathOfFolders } from "../routing/pages";

const RUN_BY_LOCATION =
  /(^|\/)(pages\/.+|(middleware|instrumentation|app\/(.+\/)?(page|layout|route|loading|(global-)?error|not-found|template|default|sitemap|robots|manifest|(opengraph|twitter)-image))\.\w+$)/;
const AROUND_PAGES = /^(middleware|proxy|instrumentation|pages\/(_\w+|404|500)|app\/(global-error|not-found))$/;

function filesIn(homes: readonly string[]): LookupExtension {
  return {
    endsOf(path, role, definitions) {
      const home = role === "source" ? homeOf(homes, path) : undefined;
      if (home === undefined) return [];
      const place = pathFrom(home, path).replaceAll(/^src\/|\.\w+$/g, "");
      if (AROUND_PAGES.test(place)) return runForEveryRequest(definitions);
      const [, page, older] = /^app\/(.*)\bpage$|^pages\/(.+)/.exec(place) ?? [];
      const served = page ?? older;
      return served === undefined ? [] : servedAt(definitions, older?.startsWith("api/") ? "" : "GET", served);
    },
  };
}

/** Nuxt and Astro use `pages/` in the same way. */
function pageOfFile(path: string): Page | undefined {
  const [, folders, name] = /(?:^|\/)app\/(.*)\b(page|layout|template|loading|error)\.[jt]sx?$/.exec(path) ?? [];
  if (folders !== undefined) return { kind: name === "page" ? "page" : "layout", path: pathOfFolders(folders) };
  if (/(^|\/)pages\/_(app|document)\.\w+$|^(src\/)?middleware\.[jt]s$/.test(path)) return { kind: "layout", path: "" };
  const page = /(?:^|\/)pages\/(.+)\.\w+$/.exec(path)?.[1];
  return page === undefined ? undefined : { kind: "page", path: pathOfFolders(page) };
}

export const next: Framework = {
  name: "Next.js",
  families: ["javascript"],
  plugins: { javascript: () => import("./plugin") },
  lookup(view) {
    const homes = homesOf(view, "next", /^next\./);
    return homes.length > 0 ? filesIn(homes) : undefined;
  },
  isEntryPoint: (path) => RUN_BY_LOCATION.test(path),
  pageOfFile,
  // Folders in parentheses or after an @ group files without adding to the path.
  routeOfFile: (path) => /(?:^|\/)app\/(.*)\broute\.\w+$/.exec(path)?.[1]?.replaceAll(/(\([^/]*\)|@[^/]*)\//g, ""),
};
