// TypeScript and JavaScript, with Vue and Svelte components and MDX documents.
import type { Role } from "../../facts/rules";
import type { Language } from "../language";
import { membersOfForeign } from "./foreign-members";
import { isGlobalName } from "./global-names";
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

const RUN_BY_LOCATION =
  /\.(stories|story|bench|benchmark|config)\.\w+$|\.mdx$|(^|\/)(main|cli|gulpfile|Gruntfile)\.\w+$/;

/** Application code has files such as `app.config.ts` too, so only the tools that build or run tests are named. */
const CONFIGURATION =
  /(^|\/)((vite|vitest|jest|babel|webpack|rollup|tsup|tsdown|next|nuxt|svelte|astro|playwright|cypress|karma|ava|postcss)\.([\w-]+\.)?(config|conf|workspace)(\.[\w-]+)?|\.(babelrc|mocharc|swcrc))\.[cm]?[jt]s$/;

const isUntyped = (path: string): boolean => !/\.[cm]?tsx?$/.test(path);

export const typescript: Language = {
  name: "TypeScript and JavaScript",
  family: "javascript",
  extensions: [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".mdx"],
  extractor: () => import("./extract"),
  modules: (view) => new NodeModules(view),
  prelude: { extension: ".ts", text: PRELUDE },
  files: {
    roleOf,
    isEntryPoint: (path) => RUN_BY_LOCATION.test(path),
    isDocument: (path) => path.endsWith(".mdx"),
    isConfiguration: (path) => CONFIGURATION.test(path),
    testOfDataFile: (path) =>
      /(^|\/)__snapshots__\/[^/]+\.snap$/.test(path)
        ? path.replace("__snapshots__/", "").slice(0, -".snap".length)
        : undefined,
  },
  names: {
    isBuiltIn: isGlobalName,
    wildcardSkips: (name) => name === "default",
    hasAutoImports: true,
    hasOpaqueSpecifiers: true,
  },
  types: {
    callMember: "()",
    prototypeMember: "prototype",
    hasOverloadSignatures: true,
    mergesDeclarations: true,
    membersOfForeign,
  },
  calls: {
    toleratesSurplus: isUntyped,
    goesByRuntimeType: isUntyped,
    everyTypeHas: (name) => /^(toString|toLocaleString|valueOf|hasOwnProperty)$/.test(name),
  },
};
