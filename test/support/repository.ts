// Throwaway git repositories.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SCRATCH } from "./environment";

/** Contents by path; null deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;

export const scratchDirectory = () => mkdtempSync(join(SCRATCH, "d"));

export const git = (root: string, ...args: string[]) =>
  execFileSync("git", args, { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }).trimEnd();

export function write(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    if (content === null) {
      rmSync(join(root, path), { recursive: true });
    } else {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
  }
}

export function commit(root: string, files: Files = {}, message = "Change") {
  write(root, files);
  git(root, "add", "-A");
  git(root, "commit", "-q", "--allow-empty", "-m", message);
  return git(root, "rev-parse", "HEAD");
}

/** A repository with `base` committed on main, and `edit` saved on top. */
export function repositoryWith(base: Files, edit: Files = {}) {
  const root = scratchDirectory();
  git(root, "init", "-q", "-b", "main");
  commit(root, base, "Base");
  write(root, edit);
  return root;
}
