import type { Framework } from "../framework";

const RUN_BY_LOCATION =
  /(^|\/)(pages\/.+|(middleware|app\/(.+\/)?(page|layout|route|loading|error|not-found|template|default))\.\w+$)/;

export const next: Framework = {
  name: "Next.js",
  families: ["javascript"],
  plugins: { javascript: () => import("./plugin") },
  isEntryPoint: (path) => RUN_BY_LOCATION.test(path),
  // Folders in parentheses or after an @ group files without adding to the path.
  routeOfFile: (path) => /(?:^|\/)app\/(.*)\broute\.\w+$/.exec(path)?.[1]?.replaceAll(/(\([^/]*\)|@[^/]*)\//g, ""),
};
