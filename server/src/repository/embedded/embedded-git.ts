// The back end that executes nothing, for a machine without git and for an untrusted workspace.
// It gives the native back end's answers, or refuses by name: a split index, SHA-256 and reftable.
import { join } from "node:path";
import { pacer } from "../../base/pacer";
import { compareText } from "../../base/paths";
import {
  isPartialClone,
  TREE_MODE,
  type Backend,
  type CommitChanges,
  type Entry,
  type GitSettings,
  type IndexState,
  type Tree,
} from "../backend";
import { versionsOnlyIn, type FileVersion } from "../changes";
import { contentOf, readOrEmpty, type Skipped } from "../disk";
import type { Layout } from "../layout";
import { findRenames } from "../renames";
import { MAX_FILE_BYTES, textOf } from "../text";
import { findMergeBase, resolveRevision, walkCommits } from "./commit-graph";
import { ObjectStore } from "./objects";
import { refusal } from "./refusal";
import { scanWorkingTree } from "./scan";
import { readSettings } from "./settings";

export class EmbeddedGit implements Backend {
  readonly kind = "embedded";
  settings: GitSettings = new Map();
  private readonly objects: ObjectStore;

  private constructor(readonly layout: Layout) {
    this.objects = new ObjectStore(layout);
  }

  static async open(layout: Layout): Promise<EmbeddedGit> {
    const git = new EmbeddedGit(layout);
    await git.reload();
    return git;
  }

  openNested(layout: Layout): Promise<Backend> {
    return EmbeddedGit.open(layout);
  }

  async reload(): Promise<void> {
    this.settings = readSettings(this.layout);
    if ((this.settings.get("extensions.objectformat") ?? "sha1") !== "sha1") throw refusal("a SHA-256 repository");
    if ((this.settings.get("extensions.refstorage") ?? "files") !== "files") throw refusal("refs in a reftable");
    this.objects.reload();
  }

  resolveCommit(revision: string): Promise<string | undefined> {
    return resolveRevision(this.objects, revision);
  }

  refNames(): Promise<string[]> {
    return this.objects.refNames();
  }

  async symbolicTarget(ref: string): Promise<string | undefined> {
    return /^ref: (.+)/.exec(readOrEmpty(join(this.layout.commonDirectory, ref)))?.[1];
  }

  mergeBase(first: string, second: string): Promise<string | undefined> {
    return findMergeBase(this.objects, first, second);
  }

  async readTree(commit: string): Promise<Tree> {
    const { fresh } = await this.differences(undefined, commit);
    return new Map(fresh.map(({ path, id, mode }) => [path, { id, mode }]));
  }

  async blobSize(id: string): Promise<number | undefined> {
    return this.objects.looseSize(id) ?? (await this.objects.read(id))?.bytes.length;
  }

  async readBlobs(ids: readonly string[]): Promise<(Uint8Array | Skipped)[]> {
    const blobs: (Uint8Array | Skipped)[] = [];
    const pause = pacer();
    for (const id of ids) {
      blobs.push(await this.readBlob(id));
      await pause();
    }
    return blobs;
  }

  private async readBlob(id: string): Promise<Uint8Array | Skipped> {
    if ((this.objects.looseSize(id) ?? 0) > MAX_FILE_BYTES) return { skipped: "too-large" };
    const bytes = (await this.objects.read(id))?.bytes;
    return !bytes ? { skipped: "unreadable" } : bytes.length > MAX_FILE_BYTES ? { skipped: "too-large" } : bytes;
  }

  readIndex(): Promise<IndexState> {
    return scanWorkingTree(this);
  }

  async listCommits(end: string, limit: number, signal: AbortSignal): Promise<string[]> {
    const ids: string[] = [];
    for await (const { id, parents } of walkCommits(this.objects, end)) {
      signal.throwIfAborted();
      if (parents.length < 2 && ids.push(id) >= limit) break;
    }
    return ids;
  }

  async readCommits(ids: readonly string[], signal: AbortSignal): Promise<CommitChanges[]> {
    const readTexts = async (files: readonly FileVersion[]): Promise<(string | undefined)[]> =>
      isPartialClone(this.settings)
        ? files.map(() => undefined)
        : (await this.readBlobs(files.map(({ id }) => id))).map((blob) => textOf(contentOf(blob)));
    const commits: CommitChanges[] = [];
    const pause = pacer();
    for (const id of ids) {
      await pause();
      signal.throwIfAborted();
      const { tree, parents, time } = await this.objects.commit(id);
      const { old, fresh } = await this.differences(parents[0], tree);
      const [oldPaths, freshPaths] = [new Set(old.map(({ path }) => path)), new Set(fresh.map(({ path }) => path))];
      const deleted = old.filter(({ path }) => !freshPaths.has(path));
      const renames = await findRenames(
        deleted,
        fresh.filter(({ path }) => !oldPaths.has(path)),
        readTexts,
      );
      const renamed = new Set(renames.values());
      const files = [...fresh, ...deleted.filter(({ path }) => !renamed.has(path))].map(({ path }) => ({
        path,
        added: !oldPaths.has(path) && !renames.has(path),
        oldPath: renames.get(path),
      }));
      commits.push({ id, time, files: files.sort((a, b) => compareText(a.path, b.path)) });
    }
    return commits;
  }

  dispose(): void {
    this.objects.dispose();
  }

  /** The versions that only one of two trees has. A subtree that both have is not opened. */
  private async differences(
    before: string | undefined,
    after: string,
  ): Promise<Record<"old" | "fresh", FileVersion[]>> {
    const found = { old: [] as FileVersion[], fresh: [] as FileVersion[] };
    const childrenOf = async (id: string | undefined): Promise<Tree> =>
      id ? this.objects.children(id) : new Map<string, Entry>();
    const pause = pacer();
    const pending: { prefix: string; old?: string; fresh?: string }[] = [{ prefix: "", old: before, fresh: after }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const trees = { old: await childrenOf(next.old), fresh: await childrenOf(next.fresh) };
      const subtrees = new Map<string, (typeof pending)[number]>();
      for (const [side, other] of [
        ["old", "fresh"],
        ["fresh", "old"],
      ] as const) {
        for (const { path, id, mode } of versionsOnlyIn(trees[side], trees[other])) {
          if (mode !== TREE_MODE) found[side].push({ path: next.prefix + path, id, mode });
          else subtrees.set(path, { ...subtrees.get(path), prefix: `${next.prefix}${path}/`, [side]: id });
        }
      }
      for (const subtree of subtrees.values()) pending.push(subtree);
      await pause();
    }
    for (const versions of Object.values(found)) versions.sort((a, b) => compareText(a.path, b.path));
    return found;
  }
}
