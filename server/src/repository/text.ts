// Turns the bytes of a file into text, however it was saved.
// Text never holds a byte order mark or CRLF, so one blob id means one text whatever `autocrlf` did to the checkout.
// Lines and columns are unaffected. Any encoding other than UTF-8 and UTF-16 is read as Latin-1.
import { isUtf8 } from "node:buffer";
import type { Content } from "./types";

export const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** As in git, a NUL this near the start marks a binary file. */
const BINARY_PROBE_BYTES = 8000;

export function decodeContent(bytes: Uint8Array): Content {
  if (bytes.length > MAX_FILE_BYTES) return { skipped: "too-large" };
  return contentOfText(decodeText(bytes));
}

/** Decodes whatever the size, and keeps the byte order mark and line ends. */
export function decodeText(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const order = utf16Order(buffer);
  if (order === "little") return buffer.toString("utf16le");
  if (order === "big") return Buffer.from(buffer).swap16().toString("utf16le");
  if (isUtf8(buffer)) return buffer.toString("utf8");
  const hasUtf8Mark = buffer[0] === 0xef && buffer[1] === 0xbb && buffer[2] === 0xbf;
  return buffer.toString(hasUtf8Mark ? "utf8" : "latin1");
}

/** What an editor's buffer would be if it were read from disk. */
export function contentOfText(text: string): Content {
  if (text.length > MAX_FILE_BYTES) return { skipped: "too-large" };
  return text.slice(0, BINARY_PROBE_BYTES).includes("\0") ? { skipped: "binary" } : { text: normaliseText(text) };
}

export function normaliseText(text: string): string {
  return (text.startsWith("\ufeff") ? text.slice(1) : text).replaceAll("\r\n", "\n");
}

export function textOf(content: Content | undefined): string | undefined {
  return content && "text" in content ? content.text : undefined;
}

export function looksBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, BINARY_PROBE_BYTES).includes(0);
}

function utf16Order(bytes: Buffer): "little" | "big" | undefined {
  if (bytes.length % 2 !== 0) return undefined;
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "little";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "big";
  // Without a mark, source code gives itself away by starting with printable ASCII between NULs.
  if (bytes.length < 16 || (bytes[0] !== 0 && bytes[1] !== 0)) return undefined;
  const order = bytes[0] === 0 ? "big" : "little";
  for (let offset = 0; offset < 16; offset += 2) {
    const unit = order === "big" ? bytes.readUInt16BE(offset) : bytes.readUInt16LE(offset);
    if (unit > 0x7e || (unit < 0x20 && unit !== 9 && unit !== 10 && unit !== 13)) return undefined;
  }
  return order;
}
