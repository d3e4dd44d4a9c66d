// The little that is asked of git. Everything else is worked out above this interface, once for both back ends.
import { createHash, type Hash } from "node:crypto";
import type { Skipped } from "./disk";
import type { Layout } from "./layout";

export const FILE_MODE = "100644";
export const EXECUTABLE_MODE = "100755";
export const LINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";
export const TREE_MODE = "40000";

export interface Entry {
  id: string;
  mode: string;
}

export type Tree = ReadonlyMap<string, Entry>;

export interface IndexState {
  entries: Map<string, Entry>;
  /** Tracked paths whose size, times or mode are not what the index recorded. Their content may still be. */
  touched: Set<string>;
  missing: Set<string>;
  /** Marked assume-unchanged or skip-worktree, so git does not look at them. */
  unwatched: Set<string>;
  conflicts: Set<string>;
  /** Neither ignored nor inside a nested repository. */
  untracked: string[];
}

export interface CommitChanges {
  id: string;
  /** The committer's, in seconds since the epoch. */
  time: number;
  files: { path: string; added: boolean; oldPath?: string }[];
}

/** Keys are as `git config --list` prints them; the last value wins. */
export type GitSettings = ReadonlyMap<string, string>;

export interface Backend {
  readonly kind: "native" | "embedded";
  readonly layout: Layout;
  readonly settings: GitSettings;
  /** Reads the settings again. */
  reload(): Promise<void>;
  resolveCommit(revision: string): Promise<string | undefined>;
  /** Short names of branches and tags. */
  refNames(): Promise<string[]>;
  /** The branch that a symbolic ref such as refs/remotes/origin/HEAD points to, by its full name. */
  symbolicTarget(ref: string): Promise<string | undefined>;
  mergeBase(first: string, second: string): Promise<string | undefined>;
  readTree(commit: string): Promise<Tree>;
  /** Undefined for a blob that the clone lacks. */
  blobSize(id: string): Promise<number | undefined>;
  readBlobs(ids: readonly string[]): Promise<(Uint8Array | Skipped)[]>;
  readIndex(): Promise<IndexState>;
  /** Commits other than merges, in the order of `git rev-list`. */
  listCommits(end: string, limit: number, signal: AbortSignal): Promise<string[]>;
  readCommits(ids: readonly string[], signal: AbortSignal): Promise<CommitChanges[]>;
  /** The same kind of back end for a submodule. */
  openNested(layout: Layout): Promise<Backend>;
  dispose(): void;
}

export function emptyIndexState(): IndexState {
  return {
    entries: new Map(),
    touched: new Set(),
    missing: new Set(),
    unwatched: new Set(),
    conflicts: new Set(),
    untracked: [],
  };
}

export function isFileMode(mode: string): boolean {
  return mode.startsWith("100");
}

export function isEnabled(settings: GitSettings, key: string, byDefault = false): boolean {
  const value = settings.get(key);
  return value === undefined ? byDefault : !/^(false|no|off|0|)$/i.test(value);
}

export function isPartialClone(settings: GitSettings): boolean {
  return [...settings.keys()].some((key) => key === "extensions.partialclone" || /^remote\..*\.promisor$/.test(key));
}

/** A hash that gives git's id once `size` bytes of content have been added. */
export function startBlobHash(settings: GitSettings, size: number): Hash {
  return createHash(settings.get("extensions.objectformat") === "sha256" ? "sha256" : "sha1").update(`blob ${size}\0`);
}

export function blobId(settings: GitSettings, content: Uint8Array | string): string {
  return startBlobHash(settings, Buffer.byteLength(content)).update(content).digest("hex");
}
