// ctest, after a build, since it would otherwise run stale programs. The build tree is that of a preset, else `build`.
// Where CMakeLists.txt does not plainly say which tests a file is part of, all of them run.
import { join } from "node:path";
import { listAt, textAt, textsAt, valueAt } from "../../base/data";
import { directoriesAbove, directoryOf, joinPath } from "../../base/paths";
import { isUnder, named } from "../../projects/declarations";
import { readJsonSettings, readSettings } from "../../projects/settings-files";
import type { FileView } from "../../repository/types";
import { junitCases } from "../junit";
import { type Launch, readIfThere, type Site } from "../results/results";
import { escapeRegExp, filesOf, inBatches, type RunnerCommand, type RunnerReader, STARTED_DIRECTLY } from "./runner";

export const readCtest: RunnerReader = (view, projects) => {
  const lists = named(projects.manifests, "CMakeLists.txt");
  const directories = new Set(lists.map(directoryOf));
  const roots = [...directories].filter(
    (directory) => ![...directoriesAbove(directory)].some((above) => directories.has(above)),
  );
  return roots.flatMap((directory) => {
    const calls = lists.filter((path) => isUnder(path, directory)).flatMap((path) => callsIn(path, view));
    if (!calls.some(({ name, words }) => name === "enable_testing" || (name === "include" && words[0] === "CTest")))
      return [];
    const patterns = patternsByFile(calls, view);
    const { build, test } = startsIn(directory, view);
    const building: RunnerCommand = {
      argv: build,
      files: [],
      launch: () => ({ argv: build, read: () => ({ observed: [] }) }),
    };
    const testing = (files: string[], filter: string[]): RunnerCommand => {
      const argv = [...test, "--output-on-failure", "--no-tests=error", ...filter];
      return { argv, files, launch: (site) => launch(argv, files, patterns, site) };
    };
    return {
      directory,
      accepts: /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp)$/,
      select(selected) {
        const files = filesOf(selected);
        const patternsOf = (file: string): string[] => patterns.get(file) ?? [];
        if (files.some((file) => !patterns.get(file))) return [building, testing(files, [])];
        const batches = inBatches(files, patternsOf, STARTED_DIRECTLY);
        return [
          building,
          ...batches.map((batch) => testing(batch, ["-R", [...new Set(batch.flatMap(patternsOf))].join("|")])),
        ];
      },
    };
  });
};

/** The first preset that is meant for every system, where there is one; the user's own presets come first. */
function startsIn(directory: string, view: FileView): { build: string[]; test: string[] } {
  const documents = ["CMakeUserPresets.json", "CMakePresets.json"]
    .map((name) => joinPath(directory, name))
    .flatMap((path) => (view.has(path) ? [readJsonSettings(view, path).value] : []));
  const presets = (kind: string): unknown[] => documents.flatMap((document) => listAt(document, `${kind}Presets`));
  const setting = (kind: string, preset: unknown, key: string, depth = 0): unknown =>
    valueAt(preset, key) ??
    presets(kind)
      .filter((other) => depth < 10 && textsAt(preset, "inherits").includes(textAt(other, "name") ?? ""))
      .map((parent) => setting(kind, parent, key, depth + 1))
      .find((value) => value !== undefined);
  const isUsable = (kind: string, preset: unknown): boolean =>
    !valueAt(preset, "hidden") && !setting(kind, preset, "condition");
  for (const configure of presets("configure").filter((preset) => isUsable("configure", preset))) {
    const name = textAt(configure, "name") ?? "";
    const [build, test] = ["build", "test"].map((kind) =>
      textAt(
        presets(kind).find((preset) => isUsable(kind, preset) && setting(kind, preset, "configurePreset") === name),
        "name",
      ),
    );
    if (build && test) return { build: ["cmake", "--build", `--preset=${build}`], test: ["ctest", `--preset=${test}`] };
    const written = setting("configure", configure, "binaryDir");
    const tree =
      typeof written === "string" ? written.replace("${sourceDir}", ".").replaceAll("${presetName}", name) : "$";
    if (!tree.includes("$")) return startsAt(tree);
  }
  return startsAt("build");
}

/** Visual Studio and Xcode keep several configurations in one tree, and find no test without one. The rest ignore it. */
const startsAt = (tree: string): { build: string[]; test: string[] } => ({
  build: ["cmake", "--build", tree, "--config", "Debug"],
  test: ["ctest", "--test-dir", tree, "-C", "Debug"],
});

function launch(
  argv: string[],
  files: string[],
  patterns: ReadonlyMap<string, string[] | undefined>,
  site: Site,
): Launch {
  const report = join(site.scratch, "results.xml");
  const isIn = (name: string, file: string): boolean =>
    patterns.get(file)?.some((pattern) => new RegExp(pattern).test(name)) ?? false;
  return {
    argv: [...argv, "--output-junit", report],
    read() {
      const text = readIfThere(report);
      if (text === undefined) return { observed: [], whyMissing: "ctest wrote no results; that takes CMake 3.21" };
      const observed = junitCases(text, "ctest's report").flatMap(({ name, status, output, printed }) => {
        const known = [...patterns.keys()].filter((file) => isIn(name, file));
        // A file whose tests are not known has run if all have, so those that belong to no other file speak for it.
        const owners =
          known.length > 0 ? known.filter((file) => files.includes(file)) : files.filter((file) => !patterns.get(file));
        return owners.map((file) => ({ file, titles: [name], status, message: printed || output }));
      });
      return { observed };
    },
  };
}

interface Call {
  directory: string;
  name: string;
  words: string[];
}

function callsIn(path: string, view: FileView): Call[] {
  const code = readSettings(view, path, (text) => text.replace(/#.*/g, "")) ?? "";
  return [...code.matchAll(/\b(\w+)\s*\(([^()]*)\)/g)].map(([, name, text]) => ({
    directory: directoryOf(path),
    name: name!.toLowerCase(),
    words: (text!.match(/"[^"]*"|\S+/g) ?? []).map((word) =>
      word.replace(/^"|"$|^\$\{CMAKE_CURRENT_(SOURCE|LIST)_DIR\}\//g, ""),
    ),
  }));
}

/** Regular expressions for the names of the tests that each source file is part of; undefined for "any test". */
function patternsByFile(calls: readonly Call[], view: FileView): Map<string, string[] | undefined> {
  const patterns = new Map<string, string[] | undefined>();
  for (const { directory, words } of calls.filter(({ name }) => name === "add_executable")) {
    const [target = "", ...sources] = words;
    const mentions = calls.filter((call) =>
      call.words.some((word) => word === target || word === `$<TARGET_FILE:${target}>`),
    );
    const names = mentions
      .filter(({ name }) => name === "add_test")
      .map((call) => call.words[call.words[0] === "NAME" ? 1 : 0]!);
    const isDiscovered = mentions.some(({ name }) => name === "gtest_discover_tests" || name === "gtest_add_tests");
    for (const file of sources.map((source) => joinPath(directory, source)).filter((path) => view.has(path))) {
      const suites = isDiscovered
        ? [...(view.text(file) ?? "").matchAll(/^[ \t]*(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)/gm)]
        : [];
      const found = [...names.map((name) => `^${escapeRegExp(name)}$`), ...suites.map(([, suite]) => `${suite}[./]`)];
      const earlier = patterns.has(file) ? patterns.get(file) : [];
      const isKnown = found.length > 0 && !names.some((name) => name.includes("$"));
      patterns.set(file, isKnown && earlier ? [...earlier, ...found] : undefined);
    }
  }
  return patterns;
}
