// Notices changes on disk. Git's directories are always watched here, since editors leave them out. The working tree
// is watched by the client where it can, which shares its watches, and else here. Events are only hints to ask git
// again: ignored paths give none, and a missed one is caught up with at the next save or focus.
import ignore, { type Ignore } from "ignore";
import { type FSWatcher, readdirSync, watch } from "node:fs";
import { lstat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { sameItems } from "../base/collections";
import { pacer } from "../base/pacer";
import { directoriesAbove, directoryOf, fileNameOf, joinPath, pathBelow } from "../base/paths";
import { readText } from "./locations";

/** Linux needs one watch for each directory, out of a budget that all of the user's programs share. */
const MOST_DIRECTORIES = 8000;

/** Watches the paths that `accepts` lets through below a directory. */
export class TreeWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly pause = pacer();
  private closed = false;

  constructor(
    private readonly root: string,
    private readonly accepts: (path: string) => boolean,
    private readonly onChange: (path: string) => void,
  ) {
    void this.add("");
  }

  close(): void {
    this.closed = true;
    for (const watcher of this.watchers.values()) watcher.close();
  }

  private async add(directory: string): Promise<void> {
    // Node's recursive watch is native elsewhere, but on Linux it would walk node_modules too.
    const recursive = process.platform === "darwin" || process.platform === "win32";
    if (this.closed || this.watchers.has(directory) || this.watchers.size >= MOST_DIRECTORIES) return;
    try {
      const watcher = watch(join(this.root, directory), { recursive, persistent: false }, (event, name) => {
        const path = joinPath(directory, name?.replaceAll("\\", "/") ?? "");
        if (!this.accepts(path)) return;
        this.onChange(path);
        if (event === "rename" && !recursive) void this.rewatch(path);
      });
      this.watchers.set(
        directory,
        watcher.on("error", () => watcher.close()),
      );
      if (recursive) return;
      await this.pause();
      // Waiting for each listing would give the walk one step in each slice of indexing, and leave the rest for typing.
      for (const entry of readdirSync(join(this.root, directory), { withFileTypes: true })) {
        const path = joinPath(directory, entry.name);
        if (entry.isDirectory() && this.accepts(`${path}/`)) await this.add(path);
      }
    } catch {
      // It is gone already, unreadable, or past the system's limit.
    }
  }

  /** An entry came or went. A directory that was replaced needs new watches, and a removed one none. */
  private async rewatch(path: string): Promise<void> {
    if (this.watchers.has(path)) {
      for (const [directory, watcher] of this.watchers) {
        if (!`${directory}/`.startsWith(`${path}/`)) continue;
        watcher.close();
        this.watchers.delete(directory);
      }
    }
    const entry = await lstat(join(this.root, path)).catch(() => undefined);
    if (!entry?.isDirectory() || !this.accepts(`${path}/`)) return;
    await this.add(path);
    // Files may have been written before the watch began.
    if (!this.closed) this.onChange(path);
  }
}

/** The parts of a git directory that decide HEAD, the branches, the index and what is ignored. */
export function isGitState(path: string): boolean {
  return (
    /^(HEAD|MERGE_HEAD|index|packed-refs|shallow|(refs|reftable|info)(\/.*)?)$/.test(path) && !path.endsWith(".lock")
  );
}

/** Tells events in the working tree from those that cannot matter, such as a build's. */
export class WorkingTreeFilter {
  private readonly rules = new Map<string, Ignore | undefined>();

  constructor(private readonly root: string) {}

  /** A path that ends in "/" is a directory. */
  accepts(path: string): boolean {
    if (/(^|\/)(\.git|node_modules)(\/|$)/.test(path)) return false;
    if (fileNameOf(path) === ".gitignore") this.rules.delete(directoryOf(path));
    for (const directory of directoriesAbove(path.replace(/\/$/, ""))) {
      const verdict = this.rulesIn(directory)?.test(directory === "" ? path : path.slice(directory.length + 1));
      if (verdict?.ignored || verdict?.unignored) return verdict.unignored;
    }
    return true;
  }

  private rulesIn(directory: string): Ignore | undefined {
    if (!this.rules.has(directory)) {
      const file = join(this.root, directory, ".gitignore");
      const text = readText(file);
      this.rules.set(directory, text ? ignore({ allowRelativePaths: true, ignorecase: false }).add(text) : undefined);
    }
    return this.rules.get(directory);
  }
}

/** Watches a few files that may not exist yet, whether or not git or the editor ignores them. */
export class FileWatcher {
  private paths: readonly string[] = [];
  private watcher: TreeWatcher | undefined;

  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
  ) {}

  /** In place of the earlier ones. Those outside the root are not seen. */
  watch(paths: readonly string[]): void {
    if (sameItems(paths, this.paths)) return;
    this.close();
    this.paths = paths;
    const files = paths.flatMap((path) => pathBelow(this.root, resolve(this.root, path)) ?? []);
    const wanted = new Set(files.flatMap((file) => [file, ...directoriesAbove(file)]));
    this.watcher = new TreeWatcher(this.root, (path) => wanted.has(path.replace(/\/$/, "")), this.onChange);
  }

  close(): void {
    this.watcher?.close();
  }
}
