// Reads files of the working tree. Never follows a link, blocks on a pipe or loads a file past the size limit.
import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync, type Stats } from "node:fs";
import { decodeContent, MAX_FILE_BYTES } from "./text";
import type { Content } from "./types";

export type Skipped = Extract<Content, { skipped: string }>;

const READ_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

export function readBytes(file: string): Uint8Array | Skipped {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, READ_FLAGS);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return { skipped: "unreadable" };
    return stats.size > MAX_FILE_BYTES ? { skipped: "too-large" } : readFileSync(descriptor);
  } catch (error) {
    return { skipped: (error as NodeJS.ErrnoException).code === "ELOOP" ? "link" : "unreadable" };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function contentOf(bytes: Uint8Array | Skipped): Content {
  return bytes instanceof Uint8Array ? decodeContent(bytes) : bytes;
}

/** For git's own small files, where a missing one and an empty one mean the same. */
export function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

export function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
