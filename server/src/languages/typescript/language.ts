// TypeScript and JavaScript, with Vue and Svelte components.
import type { Role } from "../../facts/rules";
import type { Language } from "../language";
import { NodeModules } from "./module-lookup";
import { PRELUDE } from "./prelude";

const TEST_NAME = /(^|[/._-])(test|spec)\.[cm]?[jt]sx?$|\.(test-d|spec-d|e2e|cy)\.[cm]?[jt]sx?$/;
const TEST_FOLDER = /(^|\/)(__tests__|tests?|specs?|e2e|cypress)\//;
const SUPPORT =
  /(^|\/)(__mocks__|__fixtures__|test-?utils?|test-?helpers?)(\/|\.\w+$)|(^|\/)(setupTests|(vitest|jest)[.-]setup)\.\w+$/i;

/** A plain file in a test folder is support here; it counts as a test once it is seen to declare tests. */
function roleOf(path: string): Role {
  if (TEST_NAME.test(path)) return "test";
  return TEST_FOLDER.test(path) || SUPPORT.test(path) ? "support" : "source";
}

const RUN_BY_LOCATION = [
  /\.(stories|story|bench|benchmark|config)\.\w+$/,
  /(^|\/)pages\/.+/,
  /(^|\/)app\/(.+\/)?(page|layout|route|loading|error|not-found|template|default|root)\.\w+$/,
  /(^|\/)app\/routes\/.+/,
  /(^|\/)\+(page|layout|server|error)[.\w]*$/,
  /(^|\/)(main|cli|middleware|gulpfile|Gruntfile)\.\w+$/,
];

/** Application code has files such as `app.config.ts` too, so only the tools that build or run tests are named. */
const CONFIGURATION =
  /(^|\/)((vite|vitest|jest|babel|webpack|rollup|tsup|tsdown|next|nuxt|svelte|astro|playwright|cypress|karma|ava|postcss)\.([\w-]+\.)?(config|conf|workspace)(\.[\w-]+)?|\.(babelrc|mocharc|swcrc))\.[cm]?[jt]s$/;

// prettier-ignore
const BROWSER_GLOBALS = new Set([
  "fetch", "open", "close", "focus", "blur", "print", "alert", "confirm", "prompt", "stop", "scroll", "name", "status", "event",
  "location", "history", "document", "window", "navigator", "Node", "Element", "Text", "Image", "Option", "Range", "Selection",
]);

export const typescript: Language = {
  name: "TypeScript and JavaScript",
  family: "javascript",
  extensions: [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"],
  extractor: () => import("./extract"),
  modules: (view) => new NodeModules(view),
  prelude: { extension: ".ts", text: PRELUDE },
  roleOf,
  isEntryPoint: (path) => RUN_BY_LOCATION.some((pattern) => pattern.test(path)),
  isConfiguration: (path) => CONFIGURATION.test(path),
  testOfDataFile: (path) =>
    /(^|\/)__snapshots__\/[^/]+\.snap$/.test(path)
      ? path.replace("__snapshots__/", "").slice(0, -".snap".length)
      : undefined,
  // Folders in parentheses or after an @ group a Next.js application's files without adding to the path.
  routeOfFile: (path) => /(?:^|\/)app\/(.*)\broute\.\w+$/.exec(path)?.[1]?.replaceAll(/(\([^/]*\)|@[^/]*)\//g, ""),
  callMember: "()",
  toleratesSurplus: (path) => !/\.[cm]?tsx?$/.test(path),
  wildcardSkips: (name) => name === "default",
  isBuiltIn: (name) => name in globalThis || BROWSER_GLOBALS.has(name),
};
