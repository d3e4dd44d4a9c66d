// Lock files and minified assets: written by tools, so left out of diffusion and co-change.
import { fileNameOf } from "../base/paths";

const LOCK_FILES = new Set([
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "bun.lockb",
  "go.sum",
  "go.work.sum",
  "packages.lock.json",
  "Package.resolved",
  "pylock.toml",
]);

export function isGenerated(path: string): boolean {
  return LOCK_FILES.has(fileNameOf(path)) || /\.(lock|lockfile|min\.(css|[cm]?js)|(css|[cm]?js)\.map)$/.test(path);
}
