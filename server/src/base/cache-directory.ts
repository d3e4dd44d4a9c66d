import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The user's cache directory for this product. Everything in it is disposable. */
export function cacheDirectory(): string {
  const { BLAST_RADIUS_CACHE_DIR, LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  if (BLAST_RADIUS_CACHE_DIR) return resolve(BLAST_RADIUS_CACHE_DIR);
  if (process.platform === "win32") return join(LOCALAPPDATA || join(homedir(), "AppData", "Local"), "blast-radius");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches", "blast-radius");
  return join(XDG_CACHE_HOME || join(homedir(), ".cache"), "blast-radius");
}
