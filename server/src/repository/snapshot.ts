// The saved side of a change, in the working tree or in a commit, and the Snapshot that lays unsaved text over it.
import { join } from "node:path";
import { isFileMode, type Backend, type Tree } from "./backend";
import { contentOf, pacer, readBytes } from "./disk";
import type { Content, Snapshot } from "./types";

export type SavedFiles = Omit<Snapshot, "unsaved">;

const UNREADABLE: Content = { skipped: "unreadable" };

export function filesOnDisk(directory: string, stored: ReadonlyMap<string, string>): SavedFiles {
  const read = async (paths: readonly string[]): Promise<Content[]> => {
    const contents: Content[] = [];
    const pause = pacer();
    for (const path of paths) {
      contents.push(stored.has(path) ? contentOf(readBytes(join(directory, path))) : UNREADABLE);
      await pause();
    }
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
