import { existsSync } from "node:fs";
import { join } from "node:path";

/** Beside the bundle; when run from source, in the last build. */
export function builtFile(name: string): string {
  const beside = join(__dirname, name);
  return existsSync(beside) ? beside : join(__dirname, "../../../dist", name);
}
