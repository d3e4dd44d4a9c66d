// Objects and refs through isomorphic-git, on a file system that cannot write. Follows alternates.
// The library loads each pack whole and keeps what it unpacks, so its cache is dropped when it has grown or lies idle.
import { expandOid, listRefs, readObject, resolveRef } from "isomorphic-git";
import {
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { constants, inflateSync } from "node:zlib";
import { UserError } from "../../base/errors";
import type { Entry, Tree } from "../backend";
import { readOrEmpty } from "../disk";
import { shallowCommits, type Layout } from "../layout";
import { refusal } from "./refusal";

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  time: number;
}

const MAX_UNPACKED_BYTES = 48 * 1024 * 1024;
/** More than the tables that a compressed stream starts with. */
const HEADER_PROBE_BYTES = 512;
const MAX_RECENT_TREES = 500;
const IDLE_MILLISECONDS = 30_000;
/** Git's own limit on alternates of alternates. */
const MAX_ALTERNATE_DEPTH = 5;

// Small synchronous reads cost a fraction of a trip through the thread pool.
const promised =
  <Arguments extends unknown[], Result>(call: (...args: Arguments) => Result) =>
  async (...args: Arguments): Promise<Result> =>
    call(...args);
const forbidden = (): Promise<never> => Promise.reject(new Error("The repository is read-only."));
const NO_SUCH_FILE = Object.assign(new Error("No such file."), { code: "ENOENT" });
const fs = {
  promises: {
    // Each packed object is first looked for as a loose one, and making that error was most of the cost of history.
    readFile: (file: string, options?: BufferEncoding): Promise<Buffer | string> =>
      file && existsSync(file) ? promised(readFileSync)(file, options) : Promise.reject(NO_SUCH_FILE),
    readdir: promised(readdirSync),
    readlink: promised(readlinkSync),
    stat: promised(statSync),
    lstat: promised(lstatSync),
    writeFile: forbidden,
    unlink: forbidden,
    mkdir: forbidden,
    rmdir: forbidden,
    symlink: forbidden,
  },
};

export class ObjectStore {
  private cache = {};
  private unpackedBytes = 0;
  private readonly idle = setTimeout(() => this.dropCache(), IDLE_MILLISECONDS).unref();
  /** This git directory, then those whose objects it borrows. */
  private gitDirectories: string[] = [];
  private readonly recentTrees = new Map<string, Tree>();
  private shallow = new Set<string>();

  constructor(private readonly layout: Layout) {}

  reload(): void {
    this.gitDirectories = withAlternates(this.layout.commonDirectory, 0);
    this.shallow = new Set(shallowCommits(this.layout));
  }

  dispose(): void {
    clearTimeout(this.idle);
    this.dropCache();
  }

  async read(id: string): Promise<{ type: string; bytes: Buffer } | undefined> {
    this.idle.refresh();
    if (this.unpackedBytes > MAX_UNPACKED_BYTES) this.dropCache();
    for (const gitdir of this.gitDirectories) {
      const found = await this.orMissing(readObject({ fs, gitdir, oid: id, format: "content", cache: this.cache }));
      if (!found) continue;
      const bytes = found.object as Uint8Array;
      this.unpackedBytes += bytes.length;
      return { type: found.type, bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) };
    }
    return undefined;
  }

  /** From the header of a loose object, as unpacking a large one takes five times its size. Undefined for a packed one. */
  looseSize(id: string): number | undefined {
    const file = this.gitDirectories
      .map((directory) => join(directory, "objects", id.slice(0, 2), id.slice(2)))
      .find((candidate) => existsSync(candidate));
    if (file === undefined) return undefined;
    let descriptor: number | undefined;
    try {
      const start = Buffer.alloc(HEADER_PROBE_BYTES);
      const length = readSync((descriptor = openSync(file, "r")), start);
      const header = inflateSync(start.subarray(0, length), { finishFlush: constants.Z_SYNC_FLUSH });
      const size = /^blob (\d+)\D/.exec(header.toString("latin1", 0, 32))?.[1];
      return size === undefined ? undefined : Number(size);
    } catch {
      // It has just been packed, or is damaged, which reading it will say.
      return undefined;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  /** Follows tags. Where a shallow clone was cut, a commit has no parents. */
  async findCommit(id: string): Promise<Commit | undefined> {
    const object = await this.read(id);
    if (object?.type === "tag") return this.findCommit(object.bytes.toString("latin1", "object ".length, 47));
    if (object?.type !== "commit") return undefined;
    const header = object.bytes.toString("latin1").split("\n\n", 1)[0]!;
    const idAt = (offset: number): string => object.bytes.toString("latin1", offset, offset + 40);
    return {
      id,
      tree: idAt("tree ".length),
      parents: this.shallow.has(id)
        ? []
        : [...header.matchAll(/^parent /gm)].map(({ index }) => idAt(index + "parent ".length)),
      time: Number(/^committer [^\n]*> (\d+)/m.exec(header)?.[1] ?? 0),
    };
  }

  async commit(id: string): Promise<Commit> {
    return (await this.findCommit(id)) ?? missing(id);
  }

  /** One level of a tree, or of a commit's tree, by name. */
  async children(id: string): Promise<Tree> {
    // A walk of history meets each tree twice in a row: as a commit's, then as its parent's.
    if (this.recentTrees.size > MAX_RECENT_TREES) this.recentTrees.delete(this.recentTrees.keys().next().value!);
    const children = this.recentTrees.get(id) ?? (await this.parseTree(id));
    this.recentTrees.delete(id);
    this.recentTrees.set(id, children);
    return children;
  }

  private async parseTree(id: string): Promise<Tree> {
    const { type, bytes } = (await this.read(id)) ?? missing(id);
    if (type !== "tree") return this.children((await this.commit(id)).tree);
    const children = new Map<string, Entry>();
    for (let offset = 0; offset < bytes.length;) {
      const space = bytes.indexOf(32, offset);
      const end = bytes.indexOf(0, space);
      if (space < 0 || end < 0) missing(id);
      // Old repositories have "040000", and files that a group may write.
      const mode = bytes.toString("latin1", offset, space).replace(/^0/, "").replace("100664", "100644");
      children.set(bytes.toString("utf8", space + 1, end), { mode, id: bytes.toString("hex", end + 1, end + 21) });
      offset = end + 21;
    }
    return children;
  }

  /** A branch, tag, HEAD or the like, or an object's id or its start. */
  async resolveName(name: string): Promise<string | undefined> {
    const { gitDirectory, commonDirectory } = this.layout;
    if (name.includes("..") || name.startsWith("/")) return undefined;
    // Each worktree has its own HEAD, ORIG_HEAD and FETCH_HEAD.
    const own = /^[A-Z_]*HEAD$/.test(name) ? /^(?:ref: )?(\S+)/.exec(readOrEmpty(join(gitDirectory, name)))?.[1] : name;
    if (own === undefined) return undefined;
    const id = await this.orMissing(resolveRef({ fs, gitdir: commonDirectory, ref: own }));
    if (id !== undefined || !/^[0-9a-f]{4,40}$/i.test(name)) return id;
    for (const gitdir of this.gitDirectories) {
      const expanded = await this.orMissing(expandOid({ fs, gitdir, oid: name.toLowerCase(), cache: this.cache }));
      if (expanded) return expanded;
    }
    return undefined;
  }

  async refNames(): Promise<string[]> {
    const gitdir = this.layout.commonDirectory;
    const kinds = ["heads", "remotes", "tags"].map((kind) => listRefs({ fs, gitdir, filepath: `refs/${kind}` }));
    return (await Promise.all(kinds)).flat();
  }

  private dropCache(): void {
    this.cache = {};
    this.recentTrees.clear();
    this.unpackedBytes = 0;
  }

  private async orMissing<Value>(reading: Promise<Value>): Promise<Value | undefined> {
    try {
      return await reading;
    } catch (error) {
      const { code, message } = error as { code?: string; message?: string };
      if (code === "NotFoundError" || code === "AmbiguousError" || code === "InvalidRefNameError") return undefined;
      throw refusal(`the objects of ${this.layout.root} (${String(message).trim().split("\n").at(-1)})`);
    }
  }
}

function missing(id: string): never {
  throw new UserError(
    `The repository lacks object ${id}; fetch it if this is a partial clone, or else run "git fsck".`,
  );
}

function withAlternates(gitDirectory: string, depth: number): string[] {
  const objects = join(gitDirectory, "objects");
  const lines = depth < MAX_ALTERNATE_DEPTH ? readOrEmpty(join(objects, "info", "alternates")).split(/\r?\n/) : [];
  const alternates = lines.filter((line) => line !== "" && !line.startsWith("#")).map((line) => resolve(objects, line));
  if (alternates.some((alternate) => basename(alternate) !== "objects"))
    throw refusal("alternates outside a git directory");
  return [
    ...new Set([gitDirectory, ...alternates.flatMap((alternate) => withAlternates(dirname(alternate), depth + 1))]),
  ];
}
