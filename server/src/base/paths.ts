// Paths inside a repository: relative to its root, with "/". The root itself is "".
import { isAbsolute, posix, relative, sep } from "node:path";

export function directoryOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its dot; "" when there is none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot) : "";
}

/** The file's name without its extension. */
export function stemOf(path: string): string {
  return posix.basename(path, extensionOf(path));
}

const NEEDS_NORMALISING = /(^|\/)\.{0,2}(\/|$)/;

/** The result starts with ".." when it leaves the repository. */
export function joinPath(...parts: string[]): string {
  const plain = parts.join("/").replace("/./", "/");
  if (!NEEDS_NORMALISING.test(plain)) return plain;
  const joined = posix.join(...parts).replace(/\/$/, "");
  return joined === "." ? "" : joined;
}

/** The directories that hold `path`, nearest first, ending with the root. */
export function* directoriesAbove(path: string): Generator<string> {
  for (let directory = path; directory !== "";) yield (directory = directoryOf(directory));
}

/** The way from one path of the machine down to another; undefined when that lies elsewhere. */
export function pathBelow(directory: string, path: string): string | undefined {
  const below = relative(directory, path);
  return below === ".." || below.startsWith(`..${sep}`) || isAbsolute(below) ? undefined : below.split(sep).join("/");
}

/** Orders by code unit, so that no locale changes the output. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
