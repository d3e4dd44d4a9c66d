// Turns the bytes of a file into text, however it was saved.
// Text never holds a byte order mark or a CR, so one blob id means one text whatever `autocrlf` did to the checkout.
// Lines and columns are unaffected. Any encoding other than UTF-8 and UTF-16 is read as Latin-1.
import Encoding from "encoding-japanese";
import type { Content } from "./types";

export const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** As in git, a NUL this near the start marks a binary file. */
const BINARY_PROBE_BYTES = 8000;

/** The second is how the mark reads in a file that is not UTF-8 throughout. */
const LEADING_MARK = /^(\ufeff|\xef\xbb\xbf)/;

// The encodings that the library tries. To it, "UNICODE" is a character for each byte, which loses no edit.
Encoding.orders.splice(0, Infinity, "UTF16", "UTF8", "UNICODE");

export function decodeText(bytes: Uint8Array): string {
  return Encoding.convert(bytes, { to: "UNICODE", type: "string" });
}

export function decodeContent(bytes: Uint8Array): Content {
  if (bytes.length > MAX_FILE_BYTES) return { skipped: "too-large" };
  const text = decodeText(bytes);
  return isBinary(bytes, text) ? { skipped: "binary" } : contentOfText(text);
}

/** Bytes with a NUL are taken for UTF-16, which makes nonsense of all but real text, and code starts in ASCII. */
export function isBinary(bytes: Uint8Array, decoded: string): boolean {
  return bytes.includes(0) && !/^[\t-~]{2}/.test(decoded);
}

/** What an editor's buffer would be if it were read from disk. */
export function contentOfText(text: string): Content {
  if (text.length > MAX_FILE_BYTES) return { skipped: "too-large" };
  if (text.slice(0, BINARY_PROBE_BYTES).includes("\0")) return { skipped: "binary" };
  // To an editor a CR alone ends a line too, though not to git.
  return { text: normaliseText(text).replaceAll("\r", "\n") };
}

export function normaliseText(text: string): string {
  return text.replace(LEADING_MARK, "").replaceAll("\r\n", "\n");
}

export function textOf(content: Content | undefined): string | undefined {
  return content && "text" in content ? content.text : undefined;
}

/** By git's own rule, under which UTF-16 is binary too. */
export function looksBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, BINARY_PROBE_BYTES).includes(0);
}
