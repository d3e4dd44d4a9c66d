// Parses git's index, versions 2 to 4, as gitformat-index(5) describes it. isomorphic-git's reader is not used: it fails
// on version 4, hides skip-worktree and misreads a split index. A split index is refused.
import { createHash } from "node:crypto";
import { UserError } from "../../base/errors";
import type { Entry } from "../backend";
import { refusal } from "./refusal";

export interface IndexEntry extends Entry {
  path: string;
  /** Times are in milliseconds; the size is modulo 2^32. */
  changed: number;
  modified: number;
  size: number;
  inConflict: boolean;
  /** Assume-unchanged or skip-worktree. */
  isUnwatched: boolean;
  isIntentToAdd: boolean;
}

const HEADER_BYTES = 12;
const ID_BYTES = 20;
const ASSUME_VALID = 0x8000;
const EXTENDED = 0x4000;
const STAGE = 0x3000;
const SKIP_WORKTREE = 0x4000;
const INTENT_TO_ADD = 0x2000;

export function parseIndex(bytes: Buffer): IndexEntry[] {
  const body = bytes.subarray(0, -ID_BYTES);
  const checksum = bytes.subarray(-ID_BYTES);
  // With index.skipHash the checksum is all zeros.
  const isIntact = checksum.every((byte) => byte === 0) || createHash("sha1").update(body).digest().equals(checksum);
  try {
    if (isIntact && body.toString("latin1", 0, 4) === "DIRC") return parseBody(body);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw new UserError('The git index is corrupt; remove .git/index and run "git reset" to rebuild it.');
}

function parseBody(bytes: Buffer): IndexEntry[] {
  const version = bytes.readUInt32BE(4);
  if (version < 2 || version > 4) throw refusal(`an index of version ${version}`);
  const timeAt = (at: number): number => bytes.readUInt32BE(at) * 1000 + bytes.readUInt32BE(at + 4) / 1e6;
  const entries: IndexEntry[] = [];
  let offset = HEADER_BYTES;
  let name: Buffer = Buffer.alloc(0);
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const start = offset;
    const flags = bytes.readUInt16BE(start + 60);
    const extended = flags & EXTENDED ? bytes.readUInt16BE(start + 62) : 0;
    offset += flags & EXTENDED ? 64 : 62;

    let dropped = 0;
    if (version === 4) {
      let byte = bytes.readUInt8(offset++);
      for (dropped = byte & 0x7f; byte & 0x80; dropped = (dropped + 1) * 128 + (byte & 0x7f))
        byte = bytes.readUInt8(offset++);
    }
    const end = bytes.indexOf(0, offset);
    if (end < 0) throw new RangeError("A name has no end.");
    const rest = bytes.subarray(offset, end);
    name = version === 4 ? Buffer.concat([name.subarray(0, name.length - dropped), rest]) : rest;
    offset = version === 4 ? end + 1 : start + ((end - start + 8) & ~7);

    entries.push({
      path: name.toString(),
      id: bytes.toString("hex", start + 40, start + 60),
      mode: bytes.readUInt32BE(start + 24).toString(8),
      changed: timeAt(start),
      modified: timeAt(start + 8),
      size: bytes.readUInt32BE(start + 36),
      inConflict: (flags & STAGE) !== 0,
      isUnwatched: (flags & ASSUME_VALID) !== 0 || (extended & SKIP_WORKTREE) !== 0,
      isIntentToAdd: (extended & INTENT_TO_ADD) !== 0,
    });
  }

  for (; offset < bytes.length; offset += 8 + bytes.readUInt32BE(offset + 4)) {
    const extension = bytes.toString("latin1", offset, offset + 4);
    if (extension === "link") throw refusal("a split index");
    // One that starts with a capital may be ignored. "sdir" says that some entries are whole trees.
    if (!/^([A-Z]|sdir)/.test(extension)) throw refusal(`an index with the extension ${JSON.stringify(extension)}`);
  }
  return entries;
}
