// The id that git would give a saved file, worked out without running its filters.
// Line ends, `ident`, `working-tree-encoding` and Git LFS are understood; under any other filter a touched file is changed.
import { createHash, type Hash } from "node:crypto";
import { createReadStream, type Stats } from "node:fs";
import { join } from "node:path";
import { blobId, isEnabled, startBlobHash, type Backend } from "./backend";
import { readBytes } from "./disk";
import type { PathRules } from "./path-rules";
import { decodeText, looksBinary, normaliseText } from "./text";

/** `indexed` is the id that the index has for the path, if it is tracked. */
export async function contentId(
  git: Backend,
  rules: PathRules,
  path: string,
  stats: Stats,
  indexed?: string,
): Promise<string> {
  const file = join(git.layout.root, path);
  const bytes = readBytes(file);
  const id = bytes instanceof Uint8Array ? blobId(git.settings, bytes) : undefined;
  if (id !== undefined && id === indexed) return id;

  const attributes = rules.attributesOf(path);
  if (indexed && attributes.get("filter") === "lfs" && (await matchesPointer(git, file, stats, indexed)))
    return indexed;
  if (bytes instanceof Uint8Array) {
    const converted = convert(git, attributes, bytes);
    return converted ? blobId(git.settings, converted) : id!;
  }
  // Only a file of the very size that git has can be unchanged, and only its content can tell.
  if (indexed && bytes.skipped === "too-large" && (await git.blobSize(indexed)) === stats.size) {
    const streamed = await hashFile(file, startBlobHash(git.settings, stats.size));
    if (streamed) return streamed;
  }
  return blobId(git.settings, `\0not read\0${path}\0${stats.size}\0${stats.mtimeMs}`);
}

/** Under a filter there is no telling, and the answer is yes. */
export function isContentOf(git: Backend, rules: PathRules, path: string, bytes: Uint8Array, id: string): boolean {
  if (blobId(git.settings, bytes) === id) return true;
  const attributes = rules.attributesOf(path);
  return Boolean(attributes.get("filter")) || blobId(git.settings, convert(git, attributes, bytes) ?? bytes) === id;
}

/** What git would store, where that is not the bytes themselves. */
function convert(git: Backend, attributes: Map<string, string | boolean>, bytes: Uint8Array): Buffer | undefined {
  if (attributes.get("working-tree-encoding")) return Buffer.from(normaliseText(decodeText(bytes)));
  const isText = attributes.get("text") ?? (attributes.has("eol") || isEnabled(git.settings, "core.autocrlf"));
  const convertsLineEnds = isText && bytes.includes(13);
  if ((!convertsLineEnds && !attributes.get("ident")) || looksBinary(bytes)) return undefined;
  let text = Buffer.from(bytes).toString("latin1");
  if (convertsLineEnds) text = text.replaceAll("\r\n", "\n");
  if (attributes.get("ident")) text = text.replace(/\$Id:[^$\n]*\$/g, () => "$Id$");
  return Buffer.from(text, "latin1");
}

async function matchesPointer(git: Backend, file: string, stats: Stats, pointerId: string): Promise<boolean> {
  const [pointer] = await git.readBlobs([pointerId]);
  const fields = pointer instanceof Uint8Array ? /^oid sha256:(\w+)\nsize (\d+)$/m.exec(decodeText(pointer)) : null;
  return (
    fields !== null && Number(fields[2]) === stats.size && (await hashFile(file, createHash("sha256"))) === fields[1]
  );
}

async function hashFile(file: string, hash: Hash): Promise<string | undefined> {
  try {
    for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
    return hash.digest("hex");
  } catch {
    return undefined;
  }
}
