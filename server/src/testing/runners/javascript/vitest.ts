// vitest. It takes its arguments as substrings of paths, so other tests that happen to contain one are excluded by name.
import { directoriesAbove, fileNameOf, joinPath } from "../../../base/paths";
import { filesUnder } from "../../../projects/declarations";
import { asArgument, byFile, groupBy, inBatches, relativeTo, type Runner } from "../runner";
import { memberOf } from "../../../projects/scripts/literals";
import { CONVENTIONAL_TEST, globMatcher, JAVASCRIPT, type Package } from "./package";
import { carriedFlags, type Invocation, valuesOf } from "./scripts";

const CONFIG = /^vitest[\w.-]*\.config[\w.-]*\.[cm]?[jt]s$/;
const DEFAULT_CONFIGS = [/^vitest\.config\.[cm]?[jt]s$/, /^vite\.config\.[cm]?[jt]s$/];

export function readVitest(owner: Package): Runner[] {
  const invocations = owner
    .invocationsOf(/^vitest$/)
    .filter(({ operands }) => !/^(bench|typecheck)$/.test(operands[0] ?? ""));
  const usual = DEFAULT_CONFIGS.flatMap((pattern) => owner.fileNames.filter((name) => pattern.test(name)))[0];
  const setups = owner.setupsOf(invocations, usual, CONFIG);
  if (!setups.has(usual) && invocations.length === 0 && owner.dependsOn("vitest")) setups.set(usual, undefined);
  // Scripts that share a configuration but start in different folders collect more than any one of them.
  const isOneRoot = new Set(invocations.map((invocation) => valuesOf(invocation, "root", "r", "dir").join())).size <= 1;
  return [...setups].map(([config, invocation]) =>
    vitest(owner, config, config === usual, isOneRoot ? invocation : undefined),
  );
}

function vitest(owner: Package, config: string | undefined, isUsual: boolean, invocation?: Invocation): Runner {
  const { directory } = owner;
  const settings = config === undefined ? {} : owner.settingsIn(config);
  const test = memberOf(settings, "test");
  const flag = (...names: string[]): string | undefined => invocation && valuesOf(invocation, ...names)[0];
  const [root = "", folder = ""] = [
    flag("root", "r") ?? memberOf(test, "root") ?? memberOf(settings, "root"),
    flag("dir") ?? memberOf(test, "dir"),
  ];
  const isPlain =
    typeof root === "string" &&
    typeof folder === "string" &&
    ["projects", "workspace"].every((key) => memberOf(test, key) === undefined) &&
    !owner.fileNames.some((name) => /^vitest\.(workspace|projects)\./.test(name));
  const base = isPlain ? joinPath(directory, root, folder) : directory;
  const include = memberOf(test, "include");
  const [isIncluded, isExcluded] = [globMatcher(include, base), globMatcher(memberOf(test, "exclude"), base)];

  const collects = (path: string): boolean | undefined => {
    if (!isPlain) return undefined;
    if ([path, ...directoriesAbove(path)].some((part) => part !== "" && isExcluded(part))) return false;
    return include === undefined ? CONVENTIONAL_TEST.test(path) || undefined : isIncluded(path);
  };
  const lookalikesOf = lookalikeFinder(filesUnder(owner.view, directory), directory, collects);
  const start = [
    ...owner.launcher("vitest", invocation?.nodeOptions),
    "run",
    ...(isUsual ? [] : [`--config=${config}`]),
    ...(invocation ? carriedFlags(invocation, /^(root|dir|environment|globals|dom|mode)$/, { r: "root" }) : []),
  ];
  return {
    directory,
    accepts: JAVASCRIPT,
    collects,
    setupFiles:
      config === undefined
        ? []
        : owner.modulesMentioned(
            config,
            ["setupFiles", "globalSetup"],
            joinPath(directory, typeof root === "string" ? root : ""),
          ),
    select: byFile((files) => {
      const paths = files.map((file) => relativeTo(directory, file));
      const selected = groupBy(paths, fileNameOf);
      // A nested project reads an exclusion from its own folder, where it must not name a selected file.
      const isSafeToExclude = (other: string): boolean =>
        !selected.get(fileNameOf(other))?.some((path) => `/${path}`.endsWith(`/${other}`));
      const exclusionsOf = (path: string): string[] =>
        lookalikesOf(path)
          .filter(isSafeToExclude)
          .slice(0, 20)
          .map((other) => `--exclude=${other.replace(/[()[\]{}*?!+@|]/g, "\\$&")}`);
      return inBatches(paths, (path) => path.length + exclusionsOf(path).join(" ").length).map((batch) => [
        ...start,
        ...batch.map(asArgument),
        ...new Set(batch.flatMap(exclusionsOf)),
      ]);
    }),
  };
}

/** Finds the other test files whose path contains a given one, whatever the case. */
function lookalikeFinder(
  files: readonly string[],
  directory: string,
  collects: (path: string) => boolean | undefined,
): (path: string) => string[] {
  const stemOf = (path: string): string => fileNameOf(path).split(".")[0]!.toLowerCase();
  const known = new Map<string, string[]>();
  let byStem: Map<string, string[]> | undefined;
  return (path) => {
    byStem ??= groupBy(
      files.filter((file) => JAVASCRIPT.test(file)).map((file) => relativeTo(directory, file)),
      stemOf,
    );
    if (!known.has(path)) {
      // After a "/", the other file's name can only differ at its end.
      const candidates = path.includes("/") ? (byStem.get(stemOf(path)) ?? []) : [...byStem.values()].flat();
      const containing = candidates.filter(
        (other) => other !== path && other.toLowerCase().includes(path.toLowerCase()),
      );
      known.set(
        path,
        containing.filter((other) => collects(joinPath(directory, other)) !== false),
      );
    }
    return known.get(path)!;
  };
}
