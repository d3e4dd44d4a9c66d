// Facts on disk, shared by the editor, the command line and all worktrees of a repository.
// Each write is a new immutable segment, renamed into place, so concurrent writers need no lock; a segment that fails
// its checksum is dropped. Nothing here ever fails an analysis: without a cache, files are simply parsed.
import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { cacheDirectory } from "../base/cache-directory";
import { attempt, replaceFile } from "../base/cache-file";

const BUILD = process.env.BLAST_RADIUS_EXTRACTOR_BUILD ?? `source-${process.pid}`;
const SEGMENT = ".facts";
const MAX_SEGMENTS = 16;
/** Beside the facts in use, this many bytes of others are kept for each byte of them: other branches' files. */
const SPARE_SHARE = 1;
const MIN_SPARE_BYTES = 1 << 20;
const MAX_TOTAL_BYTES = 1 << 30;
const MAX_IDLE_MILLISECONDS = 30 * 24 * 60 * 60 * 1000;
const HEADER_BYTES = 8;

const padded = (length: number): number => (length + 3) & ~3;

/** A checksum, the length of the index, the index as JSON, then each entry on a multiple of four. */
function segmentOf(entries: ReadonlyMap<string, Uint8Array>): Buffer {
  const index = Buffer.from(JSON.stringify([...entries].map(([key, { length }]) => [key, length])));
  let at = padded(HEADER_BYTES + index.length);
  const segment = Buffer.alloc([...entries.values()].reduce((sum, { length }) => sum + padded(length), at));
  segment.writeUInt32LE(index.length, 4);
  segment.set(index, HEADER_BYTES);
  for (const bytes of entries.values()) {
    segment.set(bytes, at);
    at += padded(bytes.length);
  }
  segment.writeUInt32LE(crc32(segment.subarray(4)), 0);
  return segment;
}

function entriesOf(file: Buffer): [string, Uint8Array][] {
  const segment = file.byteOffset % 4 === 0 ? file : Buffer.from(new Uint8Array(file).buffer);
  if (segment.readUInt32LE(0) !== crc32(segment.subarray(4))) throw new Error("damaged");
  const end = HEADER_BYTES + segment.readUInt32LE(4);
  let at = padded(end);
  return (JSON.parse(segment.toString("utf8", HEADER_BYTES, end)) as [string, number][]).map(([key, length]) => {
    const bytes = new Uint8Array(segment.buffer, segment.byteOffset + at, length);
    at += padded(length);
    return [key, bytes];
  });
}

export class FactsCache {
  private readonly directory: string;
  /** Oldest first. */
  private readonly entries = new Map<string, Uint8Array>();
  private readonly unwritten = new Map<string, Uint8Array>();
  private readonly segments = new Set<string>();

  /** `repository` is the same for all worktrees of one repository. */
  constructor(repository: string) {
    const name = createHash("sha1").update(repository).digest("hex").slice(0, 16);
    this.directory = join(cacheDirectory(), "facts", `${name}-${BUILD}`);
  }

  /** Takes in the segments that other processes wrote. */
  load(): void {
    const names = attempt(() => readdirSync(this.directory))?.filter((name) => name.endsWith(SEGMENT)) ?? [];
    if (this.segments.size === 0) attempt(() => utimesSync(this.directory, new Date(), new Date()));
    for (const name of names.sort().filter((each) => !this.segments.has(each))) {
      const entries = attempt(() => entriesOf(readFileSync(join(this.directory, name))));
      if (entries) this.segments.add(name);
      else attempt(() => rmSync(join(this.directory, name), { force: true }));
      for (const [key, bytes] of entries ?? []) if (!this.entries.has(key)) this.entries.set(key, bytes);
    }
  }

  get(key: string): Uint8Array | undefined {
    return this.entries.get(key);
  }

  set(key: string, bytes: Uint8Array): void {
    this.entries.set(key, bytes);
    this.unwritten.set(key, bytes);
  }

  /** Writes what is new. When segments have piled up, one replaces them, holding `inUse` and the newest of the rest. */
  save(inUse: () => Iterable<string>): void {
    if (this.unwritten.size === 0) return;
    const isFirst = this.segments.size === 0;
    const replaced = this.segments.size >= MAX_SEGMENTS ? [...this.segments] : [];
    if (replaced.length > 0) this.trim(new Set(inUse()));
    const name = `${Date.now()}-${randomUUID()}`;
    this.writeSlot(name + SEGMENT, replaced.length > 0 ? this.entries : this.unwritten);
    for (const old of replaced) attempt(() => rmSync(join(this.directory, old), { force: true }));
    if (replaced.length > 0) this.segments.clear();
    this.segments.add(name + SEGMENT);
    this.unwritten.clear();
    if (isFirst || replaced.length > 0) attempt(() => this.evictOthers());
  }

  /** A named file beside the segments, in their format. Empty when it is missing or damaged. */
  readSlot(name: string): Map<string, Uint8Array> {
    return new Map(attempt(() => entriesOf(readFileSync(join(this.directory, name)))));
  }

  writeSlot(name: string, entries: ReadonlyMap<string, Uint8Array>): void {
    replaceFile(join(this.directory, name), segmentOf(entries));
  }

  private trim(inUse: ReadonlySet<string>): void {
    const usedBytes = [...inUse].reduce((sum, key) => sum + (this.entries.get(key)?.length ?? 0), 0);
    let spare = Math.max(usedBytes * SPARE_SHARE, MIN_SPARE_BYTES);
    for (const [key, { length }] of [...this.entries].reverse()) {
      if (!inUse.has(key) && (spare -= length) < 0) this.entries.delete(key);
    }
  }

  /** Other repositories' and other builds' facts go when they are long unused, or when there are too many. */
  private evictOthers(): void {
    const parent = dirname(this.directory);
    const folders = readdirSync(parent)
      .map((name) => join(parent, name))
      .map((path) => ({ path, used: statSync(path).mtimeMs }));
    let total = 0;
    for (const { path, used } of folders.sort((a, b) => b.used - a.used)) {
      total += readdirSync(path).reduce((sum, name) => sum + statSync(join(path, name)).size, 0);
      const isSurplus = total > MAX_TOTAL_BYTES || Date.now() - used > MAX_IDLE_MILLISECONDS;
      if (isSurplus && path !== this.directory) rmSync(path, { recursive: true, force: true });
    }
  }

  clear(): void {
    for (const held of [this.entries, this.unwritten, this.segments]) held.clear();
    attempt(() => rmSync(this.directory, { recursive: true, force: true }));
  }
}
