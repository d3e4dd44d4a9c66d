// What git says of a source of change: everything in a Comparison but the editor's buffers.
import { isPartialClone, type Backend, type Tree } from "./backend";
import { compareTrees, type KeyedChange, type ReadVersions } from "./changes";
import { contentOf } from "./disk";
import { filesInTree, filesOnDisk, type SavedFiles } from "./snapshot";
import type { Doubt } from "./types";
import type { WorkingTree } from "./working-tree";

export interface Baseline {
  label: string;
  /** The commit that the change starts from and history ends at. */
  base: string | undefined;
  saved: SavedFiles;
  changes: readonly KeyedChange[];
  conflicts: readonly string[];
  doubts: readonly Doubt[];
  /** Present when buffers apply. */
  working?: WorkingTree;
  /** Buffers are part of the snapshot but not of the change. */
  fixed?: true;
  /** The text of the files that a patch rewrote in memory. */
  patched?: ReadonlyMap<string, string>;
}

/** What is shared by the baselines of one repository. */
export interface BaselineContext {
  git: Backend;
  trusted: boolean;
  readTree(commit: string | undefined): Promise<Tree>;
  readWorkingTree(): Promise<WorkingTree>;
  /** The changes of the same source before the last refresh. */
  previous: readonly KeyedChange[];
}

export async function workingTreeBaseline(
  context: BaselineContext,
  label: string,
  base: string | undefined,
): Promise<Baseline> {
  const { git } = context;
  const [tree, working] = await Promise.all([context.readTree(base), context.readWorkingTree()]);
  const saved = filesOnDisk(git, working);
  const read: ReadVersions = async (files) => {
    // A file outside a sparse checkout, or whose edits git was told to overlook, is read as the index has it.
    const hidden = files.filter(({ path, id }) => working.stored.get(path) !== id);
    const [blobs, contents] = await Promise.all([fromObjects(git)(hidden), saved.read(files.map(({ path }) => path))]);
    return files.map((file, index) => blobs[hidden.indexOf(file)] ?? contents[index]!);
  };
  const changes = await compareTrees(
    { tree, read: fromObjects(git) },
    { tree: working.entries, read },
    context.previous,
  );
  const doubts = [...working.doubts, ...missingObjectDoubts(git, changes)];
  return { label, base, saved, changes, conflicts: working.conflicts, doubts, working };
}

export async function commitBaseline(
  context: BaselineContext,
  label: string,
  base: string,
  until: string,
): Promise<Baseline> {
  const { git } = context;
  const [before, after] = await Promise.all([context.readTree(base), context.readTree(until)]);
  const read = fromObjects(git);
  const changes = await compareTrees({ tree: before, read }, { tree: after, read }, context.previous);
  return {
    label,
    base,
    saved: filesInTree(git, after),
    changes,
    conflicts: [],
    doubts: missingObjectDoubts(git, changes),
  };
}

function fromObjects(git: Backend): ReadVersions {
  return async (files) => (await git.readBlobs(files.map(({ id }) => id))).map(contentOf);
}

function missingObjectDoubts(git: Backend, changes: readonly KeyedChange[]): Doubt[] {
  if (!isPartialClone(git.settings)) return [];
  return changes
    .filter(({ change }) =>
      [change.before, change.after].some((side) => side && "skipped" in side && side.skipped === "unreadable"),
    )
    .map(({ change: { path } }) => ({
      kind: "partial-clone",
      file: path,
      message: `This partial clone lacks a version of ${path}; running "git diff" on the same commits fetches it.`,
    }));
}
