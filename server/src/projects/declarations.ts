// What the reader of one ecosystem finds in its manifests. Directories are repository paths: the root is "".
import { firstLineOf } from "../base/data";
import { directoryOf, joinPath } from "../base/paths";
import type { FileView } from "../repository/types";
import { NO_TEXT } from "./settings-files";

export type Scope = "runtime" | "dev" | "build" | "optional";

export type Dependency = { scope: Scope; manifest: string } & (
  | { directory: string }
  /** A name that no project has is a registry's, unless the manifest says that it is `local`. */
  | { name: string; local?: boolean }
);

export interface DeclaredProject {
  directory: string;
  manifest: string;
  name?: string | undefined;
  dependencies: Dependency[];
}

export interface Workspace {
  directory: string;
  /** A change to one of these, relative to `directory`, reaches every project under it. */
  files: readonly string[];
  /** Members that need not lie under `directory`. */
  members?: readonly string[];
}

export interface Ecosystem {
  /** Matches the name of each manifest, lock file and workspace file. */
  fileNames: RegExp;
  /** `manifests` are the sorted paths that match, outside the folders that are never searched. */
  read(manifests: readonly string[], found: Declarations): void;
}

export class Declarations {
  readonly projects: DeclaredProject[] = [];
  readonly workspaces: Workspace[] = [];
  readonly unread: { manifest: string; message: string }[] = [];

  constructor(readonly view: FileView) {}

  addProject(manifest: string, name?: string, dependencies: Dependency[] = []): void {
    this.projects.push({ directory: directoryOf(manifest), manifest, name, dependencies });
  }

  complain(manifest: string, message: string): void {
    this.unread.push({ manifest, message });
  }

  /** For a reader that takes any text. A manifest that has none is named, and counts as empty. */
  textOf(manifest: string): string {
    const text = this.view.text(manifest);
    if (text === undefined) this.complain(manifest, `its dependencies are unknown (${NO_TEXT})`);
    return text ?? "";
  }

  /** The manifests that parse. One that does not is named, and its folder stays a project. */
  parseEach<T>(manifests: readonly string[], parse: (text: string) => T): Map<string, T> {
    const documents = new Map<string, T>();
    for (const manifest of manifests) {
      try {
        const text = this.view.text(manifest);
        if (text === undefined) throw new Error(NO_TEXT);
        documents.set(manifest, parse(text));
      } catch (error) {
        this.complain(manifest, `its dependencies are unknown until it parses (${firstLineOf(error)})`);
        this.addProject(manifest);
      }
    }
    return documents;
  }
}

/** A path as a manifest writes it, made relative to the root. An absolute one counts as outside the repository. */
export function pathFrom(manifest: string, written: string): string {
  const path = written.replaceAll("\\", "/");
  return /^(\/|~|[A-Za-z]:)/.test(path) ? ".." : joinPath(directoryOf(manifest), path);
}

export function isUnder(path: string, directory: string): boolean {
  return directory === "" || path === directory || path.startsWith(`${directory}/`);
}

export function named(paths: readonly string[], fileName: string): string[] {
  return paths.filter((path) => path === fileName || path.endsWith(`/${fileName}`));
}

/** The files at any depth in a directory, found by bisecting the sorted paths. */
export function filesUnder({ paths }: Pick<FileView, "paths">, directory: string): readonly string[] {
  const firstFrom = (bound: string): number => {
    let [low, high] = [0, paths.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (paths[middle]! < bound) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  // "0" is the character after "/".
  return directory === "" ? paths : paths.slice(firstFrom(`${directory}/`), firstFrom(`${directory}0`));
}
