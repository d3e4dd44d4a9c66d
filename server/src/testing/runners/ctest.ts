// ctest, after a build, since it would otherwise run stale programs. The build tree is taken to be `build`.
// Where CMakeLists.txt does not plainly say which tests a file is part of, all of them run.
import { directoriesAbove, directoryOf, joinPath } from "../../base/paths";
import { isUnder, named } from "../../projects/declarations";
import { readSettings } from "../../projects/settings-files";
import type { FileView } from "../../repository/types";
import { byFile, escapeRegExp, inBatches, type RunnerReader } from "./runner";

const BUILD = ["cmake", "--build", "build"];
const CTEST = ["ctest", "--test-dir", "build", "--output-on-failure", "--no-tests=error"];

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
    return {
      directory,
      accepts: /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp)$/,
      select: byFile((files) => {
        const selected = files.map((file) => patterns.get(file));
        if (selected.includes(undefined)) return [BUILD, CTEST];
        return [BUILD, ...inBatches([...new Set(selected.flat())]).map((batch) => [...CTEST, "-R", batch.join("|")])];
      }),
    };
  });
};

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
