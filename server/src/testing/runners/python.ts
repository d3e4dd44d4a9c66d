// pytest, wherever a folder configures, requires or imports it; otherwise unittest, for tests that import it.
import picomatch from "picomatch";
import { parse } from "smol-toml";
import { isTable, type Table, textsAt, valueAt } from "../../base/data";
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../../base/paths";
import { filesUnder } from "../../projects/declarations";
import { homeOf } from "../../projects/ecosystems/python";
import { isSearchedForManifests } from "../../projects/folders";
import { parseIni } from "../../projects/ini";
import { readSettings } from "../../projects/settings-files";
import type { FileView } from "../../repository/types";
import {
  asArgument,
  byFile,
  groupBy,
  inBatches,
  nearestAbove,
  relativeTo,
  type Runner,
  type RunnerReader,
} from "./runner";

const PYTHON = /\.py$/;
const DEFAULT_FILES = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const PYTEST = ["python", "-m", "pytest"];

/** In pytest's order of precedence. */
const SETTINGS: Record<string, (text: string) => unknown> = {
  "pytest.toml": (text) => valueAt(parse(text), "pytest") ?? {},
  "pytest.ini": (text) => parseIni(text).pytest ?? {},
  ".pytest.ini": (text) => parseIni(text).pytest ?? {},
  "pyproject.toml": (text) => {
    const table = valueAt(parse(text), "tool", "pytest");
    return valueAt(table, "ini_options") ?? table;
  },
  "tox.ini": (text) => parseIni(text).pytest,
  "setup.cfg": (text) => parseIni(text)["tool:pytest"],
};

export const readPython: RunnerReader = (view, projects) => {
  const sources = view.paths.filter((path) => path.endsWith(".py"));
  if (sources.length === 0) return [];
  const settings = new Map<string, Table>();
  const users = new Set<string>();
  const candidates = view.paths.filter(
    (path) => Object.hasOwn(SETTINGS, fileNameOf(path)) && isSearchedForManifests(path),
  );
  for (const directory of new Set(candidates.map(directoryOf))) {
    const table = settingsIn(directory, view);
    if (table !== undefined) settings.set(directory, table);
  }
  for (const path of [
    ...candidates,
    ...projects.manifests.filter((name) => /(\.txt|\.in|Pipfile|setup\.py)$/.test(name)),
  ])
    if (/\bpytest\b/.test(view.text(path) ?? "")) users.add(homeOf(path));

  const projectDirectoryOf = (path: string): string => (projects.projectOf(path) ?? ".").replace(/^\.$/, "");
  const isServed = (path: string): boolean =>
    nearestAbove(path, (directory) => settings.has(directory) || users.has(directory)) !== undefined;
  for (const path of sources)
    if (fileNameOf(path) === "conftest.py" && !isServed(path)) users.add(projectDirectoryOf(path));
  const plain = new Set<string>();
  for (const path of sources.filter((source) => DEFAULT_FILES.test(source) && !isServed(source))) {
    const imported = view.text(path)?.match(/^(?:import|from)\s+(?:[\w.]+,\s*)*(?:pytest|unittest)\b/gm) ?? [];
    if (imported.some((line) => line.endsWith("pytest"))) users.add(projectDirectoryOf(path));
    else if (imported.length > 0 && /\bTestCase\b/.test(view.text(path)!)) plain.add(path);
  }

  const pytests = [...new Set([...settings.keys(), ...users])].map((directory) =>
    pytest(directory, filesUnder(view, directory), settings.get(directory)),
  );
  const unittests = [
    ...groupBy(
      [...plain].filter((path) => !isServed(path)),
      projectDirectoryOf,
    ),
  ].map(([directory, files]): Runner => ({
    directory,
    accepts: { test: (path) => files.includes(path) },
    select: byFile((selected) =>
      inBatches(selected.map((file) => relativeTo(directory, file))).map((batch) => [
        "python",
        "-m",
        "unittest",
        "--",
        ...batch,
      ]),
    ),
  }));
  return [...pytests, ...unittests];
};

function settingsIn(directory: string, view: FileView): Table | undefined {
  for (const [name, read] of Object.entries(SETTINGS)) {
    const table = readSettings(view, joinPath(directory, name), read);
    if (isTable(table)) return table;
  }
  return undefined;
}

function pytest(directory: string, files: readonly string[], settings: Table = {}): Runner {
  const words = (key: string): string[] => textsAt(settings, key).flatMap((text) => text.split(/\s+/).filter(Boolean));
  const names = words("python_files").map((glob) => `**/${glob}`);
  const folders = words("testpaths").map((glob) => joinPath(glob) || "**");
  const hasTestName = names.length > 0 ? picomatch(names, { dot: true }) : (path: string) => DEFAULT_FILES.test(path);
  const isTestPath = picomatch(folders, { dot: true });
  const isInTestPath = (path: string): boolean =>
    [path, ...directoriesAbove(path)].some((part) => part !== "" && isTestPath(part));
  // Where no `testpaths` exists, pytest looks everywhere.
  const isConfined = folders.length > 0 && files.some((file) => isInTestPath(relativeTo(directory, file)));
  return {
    directory,
    accepts: PYTHON,
    collects(file) {
      const path = relativeTo(directory, file);
      // A file that `testpaths` names is collected whatever it is called.
      if (folders.includes(path)) return true;
      if (isConfined && !isInTestPath(path)) return false;
      return hasTestName(path) ? true : names.length > 0 ? false : undefined;
    },
    select: byFile((selected) => {
      const paths = selected.map((file) => relativeTo(directory, file));
      const isAwkward = (path: string): boolean => /\[|::/.test(path);
      return [
        ...inBatches(paths.filter((path) => !isAwkward(path)).map(asArgument)).map((batch) => [...PYTEST, ...batch]),
        ...paths.filter(isAwkward).map(selectByPattern),
      ];
    }),
  };
}

/** pytest reads "[" and "::" in an argument as the start of a test's id, so the file is collected from a folder. */
function selectByPattern(path: string): string[] {
  const folder = directoryOf(path.slice(0, path.search(/\[|::/) + 1));
  const pattern = `*/${path.replace(/[[*?]/g, "[$&]").replace(/["\\]/g, "?")}`;
  return [...PYTEST, "-o", `python_files="${pattern}"`, asArgument(folder || ".")];
}
