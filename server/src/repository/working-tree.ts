// The working tree as git would commit it: the index, corrected by a look at each file that may differ from it.
import { readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors";
import { pacer } from "../base/pacer";
import {
  blobId,
  EXECUTABLE_MODE,
  FILE_MODE,
  isEnabled,
  isFileMode,
  LINK_MODE,
  SUBMODULE_MODE,
  type Backend,
  type Entry,
  type Tree,
} from "./backend";
import { contentId } from "./content-ids";
import { statOf } from "./disk";
import { layoutAt } from "./layout";
import { PathRules } from "./path-rules";
import type { Doubt } from "./types";

export interface WorkingTree {
  /** What the base is compared with. */
  entries: Tree;
  /** The plain files on disk. It differs from `entries` where git was told not to look. */
  stored: Map<string, string>;
  conflicts: string[];
  doubts: Doubt[];
  rules: PathRules;
}

/** A file saved this recently may be saved again without its times moving, so its id is not remembered. */
const SETTLED_MILLISECONDS = 2000;

export class WorkingTreeReader {
  private known = new Map<string, { signature: string; id: string }>();

  constructor(private readonly git: Backend) {}

  async read(): Promise<WorkingTree> {
    const { entries, touched, missing, unwatched, conflicts, untracked } = await this.git.readIndex();
    const rules = new PathRules(this.git);
    const doubts: Doubt[] = [];
    const previous = this.known;
    this.known = new Map();
    const pause = pacer();

    for (const path of missing) entries.delete(path);
    const hidden = new Map<string, Entry | undefined>();
    for (const path of new Set([...touched, ...conflicts, ...unwatched, ...untracked])) {
      const indexed = entries.get(path);
      if (missing.has(path) || indexed?.mode === SUBMODULE_MODE) continue;
      const found = await this.inspect(path, indexed, rules, previous);
      if (unwatched.has(path)) hidden.set(path, found);
      else if (found) entries.set(path, found);
      else entries.delete(path);
      await pause();
    }

    const stored = new Map<string, string>();
    for (const [path, entry] of entries) {
      const onDisk = hidden.has(path) ? hidden.get(path) : entry;
      if (onDisk && isFileMode(onDisk.mode)) stored.set(path, onDisk.id);
      if (entry.mode !== SUBMODULE_MODE || unwatched.has(path)) continue;
      if (!statOf(join(this.git.layout.root, path))) entries.delete(path);
      else entries.set(path, { mode: entry.mode, id: (await this.submoduleId(path, doubts)) ?? entry.id });
    }

    const absent = [...hidden.values()].filter((entry) => !entry).length;
    if (absent > 0) {
      const message = `A sparse checkout leaves out ${absent} of the tracked files, so callers and tests there are not seen; "git sparse-checkout disable" brings them back.`;
      doubts.push({ kind: "sparse-checkout", message });
    }
    return { entries, stored, conflicts: [...conflicts].sort(), doubts, rules };
  }

  private async inspect(
    path: string,
    indexed: Entry | undefined,
    rules: PathRules,
    previous: typeof this.known,
  ): Promise<Entry | undefined> {
    const file = join(this.git.layout.root, path);
    const stats = statOf(file);
    // A name that is not UTF-8 cannot be opened through a string, but git saw the file.
    if (!stats) return path.includes("\ufffd") ? indexed : undefined;
    if (stats.isSymbolicLink()) return this.inspectLink(file);
    if (!stats.isFile()) return undefined;

    const signature = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino} ${indexed?.id}`;
    const remembered = previous.get(path);
    const id =
      remembered?.signature === signature ? remembered.id : await contentId(this.git, rules, path, stats, indexed?.id);
    if (Date.now() - stats.ctimeMs > SETTLED_MILLISECONDS) this.known.set(path, { signature, id });
    return { id, mode: this.modeOf(stats, indexed) };
  }

  private inspectLink(file: string): Entry | undefined {
    try {
      const target = readlinkSync(file);
      const portable = process.platform === "win32" ? target.replaceAll("\\", "/") : target;
      return { mode: LINK_MODE, id: blobId(this.git.settings, portable) };
    } catch {
      return undefined;
    }
  }

  private modeOf(stats: Stats, indexed: Entry | undefined): string {
    if (indexed?.mode === LINK_MODE && !isEnabled(this.git.settings, "core.symlinks", true)) return LINK_MODE;
    if (isEnabled(this.git.settings, "core.filemode", true)) return stats.mode & 0o100 ? EXECUTABLE_MODE : FILE_MODE;
    return indexed && isFileMode(indexed.mode) ? indexed.mode : FILE_MODE;
  }

  /** Its commit, or a digest of its edits to tracked files. Undefined when it is not checked out. */
  private async submoduleId(path: string, doubts: Doubt[]): Promise<string | undefined> {
    let nested: Backend | undefined;
    try {
      const root = join(this.git.layout.root, path);
      const layout = statOf(root)?.isDirectory() ? layoutAt(root) : undefined;
      nested = layout && (await this.git.openNested(layout));
      const head = await nested?.resolveCommit("HEAD");
      if (!nested || !head) return undefined;
      const [committed, working] = await Promise.all([nested.readTree(head), new WorkingTreeReader(nested).read()]);
      const describe = (entry: Entry | undefined): string => `${entry?.mode} ${entry?.id}`;
      const edits = [...committed]
        .filter(([file, entry]) => describe(entry) !== describe(working.entries.get(file)))
        .map(([file]) => `${file}\0${describe(working.entries.get(file))}`);
      return edits.length === 0 ? head : blobId(this.git.settings, [head, ...edits.sort()].join("\0"));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      doubts.push({
        kind: "unreadable-submodule",
        file: path,
        message: `A change in ${path} would not be seen: ${error.message}`,
      });
      return undefined;
    } finally {
      nested?.dispose();
    }
  }
}
