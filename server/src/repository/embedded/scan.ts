// Compares the index with the files on disk by their sizes and times, and finds the untracked ones. Follows no link.
import { readdirSync, readFileSync, type Dirent, type Stats } from "node:fs";
import { join } from "node:path";
import { pacer } from "../../base/pacer";
import { directoryOf } from "../../base/paths";
import {
  emptyIndexState,
  EXECUTABLE_MODE,
  isEnabled,
  LINK_MODE,
  SUBMODULE_MODE,
  TREE_MODE,
  type Backend,
  type IndexState,
} from "../backend";
import { statOf } from "../disk";
import { PathRules } from "../path-rules";
import { parseIndex, type IndexEntry } from "./index-file";

/** A time in milliseconds is a float, good to about this. */
const TIME_TOLERANCE = 0.001;

export async function scanWorkingTree(git: Backend): Promise<IndexState> {
  const indexFile = join(git.layout.gitDirectory, "index");
  const indexTime = statOf(indexFile)?.mtimeMs;
  const state = emptyIndexState();
  const watched: IndexEntry[] = [];
  for (const entry of indexTime === undefined ? [] : parseIndex(readFileSync(indexFile))) {
    const { path, id, mode } = entry;
    const files = mode === TREE_MODE ? await git.readTree(id) : new Map([["", { id, mode }]]);
    for (const [name, file] of files) {
      state.entries.set(path + name, file);
      if (entry.inConflict) state.conflicts.add(path);
      else if (entry.isUnwatched) state.unwatched.add(path + name);
      else if (mode !== SUBMODULE_MODE) watched.push(entry);
    }
  }

  const { seen, closed } = await walk(git, state);
  const pause = pacer();
  for (const entry of watched) {
    // As for git, a file that cannot be looked at has not changed.
    if (closed.some((directory) => entry.path.startsWith(`${directory}/`))) continue;
    const stats = statOf(join(git.layout.root, entry.path));
    if (!seen.has(entry.path)) state.missing.add(entry.path);
    else if (!stats || !isAsRecorded(entry, stats, indexTime!)) state.touched.add(entry.path);
    await pause();
  }
  return state;
}

function isAsRecorded(entry: IndexEntry, stats: Stats, indexTime: number): boolean {
  const isSameTime = (recorded: number, actual: number): boolean =>
    Math.abs(recorded - actual) < TIME_TOLERANCE || recorded === Math.floor(actual / 1000) * 1000;
  return (
    !entry.isIntentToAdd &&
    stats.size % 2 ** 32 === entry.size &&
    isSameTime(entry.modified, stats.mtimeMs) &&
    // Git for Windows records when a file was created, and no executable bit is there to compare.
    (process.platform === "win32" || (isSameTime(entry.changed, stats.ctimeMs) && hasMode(entry, stats))) &&
    // A file saved in the same instant as the index may have been saved again unnoticed.
    stats.mtimeMs < indexTime
  );
}

function hasMode({ mode }: IndexEntry, stats: Stats): boolean {
  return stats.isSymbolicLink() ? mode === LINK_MODE : ((stats.mode & 0o100) !== 0) === (mode === EXECUTABLE_MODE);
}

/** Fills in the untracked files. Returns the tracked ones that are there, and the folders that may not be read. */
async function walk(git: Backend, state: IndexState): Promise<{ seen: Set<string>; closed: string[] }> {
  const ignoresCase = isEnabled(git.settings, "core.ignorecase");
  const composes = isEnabled(git.settings, "core.precomposeunicode");
  const fold = (path: string): string => (ignoresCase ? path.toLowerCase() : path);
  const trackedFolded = new Set([...state.entries.keys()].map(fold));
  const trackedDirectories = new Set<string>([""]);
  for (const path of trackedFolded)
    for (let above = directoryOf(path); !trackedDirectories.has(above); above = directoryOf(above))
      trackedDirectories.add(above);

  const rules = new PathRules(git);
  const seenFolded = new Set<string>();
  const closed: string[] = [];
  const pause = pacer();
  for (const pending = [""]; pending.length > 0; await pause()) {
    const directory = pending.pop()!;
    const children = listDirectory(join(git.layout.root, directory));
    if (!children) {
      closed.push(directory);
      continue;
    }
    const isNestedRepository = !trackedDirectories.has(fold(directory)) && children.some(({ name }) => name === ".git");
    for (const child of isNestedRepository ? [] : children.filter(({ name }) => name !== ".git")) {
      const name = composes ? child.name.normalize() : child.name;
      const path = directory === "" ? name : `${directory}/${name}`;
      if (child.isDirectory()) {
        if (state.entries.get(path)?.mode === SUBMODULE_MODE) continue;
        if (trackedDirectories.has(fold(path)) || !rules.isIgnoredDirectory(path)) pending.push(path);
      } else if (trackedFolded.has(fold(path))) {
        seenFolded.add(fold(path));
      } else if (!rules.isIgnored(path)) {
        state.untracked.push(path);
      }
    }
  }
  return { seen: new Set([...state.entries.keys()].filter((path) => seenFolded.has(fold(path)))), closed };
}

/** Undefined without permission; empty when it has vanished. */
function listDirectory(directory: string): Dirent[] | undefined {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch (error) {
    return /^(EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? "") ? undefined : [];
  }
}
