// The saved side of a change, in the working tree or in a commit, and the Snapshot that lays unsaved text over it.
import { join } from "node:path";
import { pacer } from "../base/pacer";
import { isFileMode, type Backend, type Tree } from "./backend";
import { isContentOf } from "./content-ids";
import { contentOf, readBytes, type Skipped } from "./disk";
import type { Content, Snapshot } from "./types";
import type { WorkingTree } from "./working-tree";

export type SavedFiles = Omit<Snapshot, "unsaved">;

const UNREADABLE: Skipped = { skipped: "unreadable" };

/**
 * A file may have been saved again since git was asked. It is then read from git, or else is unreadable until the next
 * refresh, so that nothing is ever remembered under the id of other content.
 */
export function filesOnDisk(git: Backend, { stored, rules }: WorkingTree): SavedFiles {
  const directory = git.layout.root;
  const read = async (paths: readonly string[]): Promise<Content[]> => {
    const contents: Content[] = [];
    const outdated: { index: number; id: string }[] = [];
    const pause = pacer();
    for (const [index, path] of paths.entries()) {
      const id = stored.get(path);
      const bytes = id === undefined ? UNREADABLE : readBytes(join(directory, path));
      contents.push(contentOf(bytes));
      const isCurrent =
        bytes instanceof Uint8Array ? isContentOf(git, rules, path, bytes, id!) : bytes.skipped === "too-large";
      if (id !== undefined && !isCurrent) outdated.push({ index, id });
      await pause();
    }
    const blobs = await git.readBlobs(outdated.map(({ id }) => id));
    for (const [at, { index }] of outdated.entries()) contents[index] = contentOf(blobs[at]!);
    return contents;
  };
  return { stored, directory, read };
}

export function filesInTree(git: Backend, tree: Tree): SavedFiles {
  const stored = new Map<string, string>();
  for (const [path, { id, mode }] of tree) if (isFileMode(mode)) stored.set(path, id);
  const read = async (paths: readonly string[]): Promise<Content[]> => {
    const blobs = await git.readBlobs(paths.flatMap((path) => stored.get(path) ?? []));
    let next = 0;
    return paths.map((path) => (stored.has(path) ? contentOf(blobs[next++]!) : UNREADABLE));
  };
  return { stored, directory: undefined, read };
}

export function snapshotOf(saved: SavedFiles, unsaved: ReadonlyMap<string, string> = new Map()): Snapshot {
  const { stored, directory } = saved;
  const read = async (paths: readonly string[]): Promise<Content[]> => {
    const contents = await saved.read(paths.filter((path) => !unsaved.has(path) && stored.has(path)));
    let next = 0;
    return paths.map((path) => {
      const text = unsaved.get(path);
      return text !== undefined ? { text } : stored.has(path) ? contents[next++]! : UNREADABLE;
    });
  };
  return { stored, unsaved, directory, read };
}
