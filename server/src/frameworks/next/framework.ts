import type { Page } from "../../facts/rules";
import type { Framework } from "../framework";
import { pathOfFolders } from "../routing/pages";

const RUN_BY_LOCATION =
  /(^|\/)(pages\/.+|(middleware|app\/(.+\/)?(page|layout|route|loading|error|not-found|template|default))\.\w+$)/;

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
  isEntryPoint: (path) => RUN_BY_LOCATION.test(path),
  pageOfFile,
  // Folders in parentheses or after an @ group files without adding to the path.
  routeOfFile: (path) => /(?:^|\/)app\/(.*)\broute\.\w+$/.exec(path)?.[1]?.replaceAll(/(\([^/]*\)|@[^/]*)\//g, ""),
};
