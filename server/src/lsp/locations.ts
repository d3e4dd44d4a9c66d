// The boundary between the client's URIs and a repository's paths. The engine knows real paths only, while the
// client may have come through a symbolic link and expects to be answered the same way.
import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Location, Range } from "vscode-languageserver";
import { URI } from "vscode-uri";
import { pathBelow } from "../base/paths";
import type { Span } from "../protocol/findings";
import { type Mount, mountOf } from "../protocol/protocol";

/** Undefined for a URI that names no file on disk. */
export function pathOfUri(uri: string): string | undefined {
  return /^file:/i.test(uri) ? resolve(URI.parse(uri).fsPath) : undefined;
}

export function uriOfPath(path: string): string {
  return URI.file(path).toString();
}

/** Resolves links as far as the path exists. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPathOf(parent), basename(path));
  }
}

/** As an editor shows it, without a byte order mark; undefined when there is no such file. */
export function readText(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return undefined;
  }
}

export function rangeOf({ line, column, length }: Omit<Span, "file">): Range {
  return { start: { line: line - 1, character: column }, end: { line: line - 1, character: column + length } };
}

export class Locations {
  /** The client's path of each directory that it has named. */
  private readonly aliases = new Map<string, string>();
  private readonly documents = new Map<string, string>();
  mounts: Mount[];

  constructor(private readonly root: string) {
    this.mounts = [{ directory: "", uri: uriOfPath(root) }];
  }

  /** Learns the client's name for a directory of the repository, and for those above it while the names agree. */
  addAlias(clientPath: string): void {
    let directory = pathBelow(this.root, realPathOf(clientPath));
    if (directory === undefined) return;
    while (directory !== "") {
      const parent = pathBelow(this.root, realPathOf(dirname(clientPath)));
      if (parent === undefined || parent.length >= directory.length) break;
      [directory, clientPath] = [parent, dirname(clientPath)];
    }
    if (this.aliases.has(directory)) return;
    this.aliases.set(directory, clientPath);
    this.mounts = [...new Map([["", this.root], ...this.aliases])]
      .sort(([a], [b]) => b.length - a.length)
      .map(([directory, path]) => ({ directory, uri: uriOfPath(path) }));
  }

  /** A client may compare URIs as text, so a file keeps the spelling it was last opened with. */
  rememberDocument(file: string, uri: string): void {
    this.documents.set(file, uri);
  }

  uriOf(file: string): string {
    const known = this.documents.get(file);
    if (known) return known;
    const { uri, path } = mountOf(this.mounts, file);
    return uriOfPath(join(URI.parse(uri).fsPath, path));
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.file), range: rangeOf(span) };
  }
}
