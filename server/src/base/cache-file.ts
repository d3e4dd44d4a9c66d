// Single files in the cache directory: a checksum, a line feed and the content. Anything else is no cache.
import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheDirectory } from "./cache-directory";

const digest = (content: string | Uint8Array): string => createHash("sha1").update(content).digest("hex");

/** For work on the cache, whose failure only costs time. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Renaming into place keeps readers and other writers safe. */
export function replaceFile(path: string, content: Uint8Array): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  attempt(() => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, content);
    renameSync(draft, path);
  });
  attempt(() => rmSync(draft, { force: true }));
}

export class CacheFile {
  private readonly path: string;

  /** `folder` keeps its `capacity` newest files. */
  constructor(
    folder: string,
    identity: unknown[],
    private readonly capacity: number,
  ) {
    this.path = join(cacheDirectory(), folder, digest(JSON.stringify(identity)));
  }

  read(): Buffer | undefined {
    const bytes = attempt(() => readFileSync(this.path));
    const start = (bytes?.indexOf("\n") ?? -1) + 1;
    const content = bytes?.subarray(start);
    return content && bytes!.toString("latin1", 0, start) === `${digest(content)}\n` ? content : undefined;
  }

  write(content: Uint8Array): void {
    replaceFile(this.path, Buffer.concat([Buffer.from(`${digest(content)}\n`), content]));
    attempt(() => this.removeOldest());
  }

  private removeOldest(): void {
    const folder = dirname(this.path);
    const files = readdirSync(folder).map((name) => join(folder, name));
    if (files.length <= this.capacity) return;
    const dated = files.map((file) => ({ file, time: statSync(file).mtimeMs }));
    for (const { file } of dated.sort((a, b) => b.time - a.time).slice(this.capacity)) rmSync(file, { force: true });
  }
}
