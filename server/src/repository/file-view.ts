// Gives synchronous readers of manifests and configuration a view of a snapshot.
import { join } from "node:path";
import { contentOf, readBytes } from "./disk";
import { textOf } from "./text";
import type { FileView, Snapshot } from "./types";

const sortedPaths = new WeakMap<Snapshot["stored"], readonly string[]>();
/** Texts fetched from git, which never change for one `stored`. */
const fetchedTexts = new WeakMap<Snapshot["stored"], Map<string, string | undefined>>();

/**
 * Runs a synchronous, pure `compute` over the snapshot. A working tree is read from disk as it goes; for a commit the
 * misses are fetched in a batch and `compute` runs again. `read` lists the paths whose text it asked for.
 */
export async function readThrough<T>(
  snapshot: Snapshot,
  compute: (view: FileView) => T,
): Promise<{ value: T; read: ReadonlySet<string>; complaints: ReadonlyMap<string, string> }> {
  const { stored, unsaved, directory } = snapshot;
  const texts = fetchedTexts.get(stored) ?? new Map<string, string | undefined>();
  if (directory === undefined) fetchedTexts.set(stored, texts);
  let paths: readonly string[] | undefined;

  for (;;) {
    const read = new Set<string>();
    const misses = new Set<string>();
    const awaited: Promise<void>[] = [];
    const complaints = new Map<string, string>();
    const textAt = (path: string): string | undefined => {
      read.add(path);
      if (unsaved.has(path) || !stored.has(path)) return unsaved.get(path);
      if (texts.has(path)) return texts.get(path);
      if (directory === undefined) misses.add(path);
      else texts.set(path, textOf(contentOf(readBytes(join(directory, path)))));
      return texts.get(path);
    };
    const view: FileView = {
      get paths() {
        return (paths ??= pathsOf(snapshot));
      },
      has: (path) => stored.has(path) || unsaved.has(path),
      text: (path) => textAt(path)?.replaceAll("\r", "\n"),
      complain: (path, message) => void complaints.set(path, message),
      readAgainAfter: (ready) => void awaited.push(ready),
    };
    const isWhole = (): boolean => misses.size === 0 && awaited.length === 0;
    try {
      const value = compute(view);
      if (isWhole()) return { value, read, complaints };
    } catch (error) {
      // A run that lacked some text proves nothing, not even by failing.
      if (isWhole()) throw error;
    }
    await Promise.all(awaited);
    const wanted = [...misses];
    const contents = await snapshot.read(wanted);
    for (const [index, path] of wanted.entries()) texts.set(path, textOf(contents[index]));
  }
}

function pathsOf({ stored, unsaved }: Snapshot): readonly string[] {
  const saved = sortedPaths.get(stored) ?? [...stored.keys()].sort();
  sortedPaths.set(stored, saved);
  const added = [...unsaved.keys()].filter((path) => !stored.has(path));
  return added.length === 0 ? saved : [...saved, ...added].sort();
}
