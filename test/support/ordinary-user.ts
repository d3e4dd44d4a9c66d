// Permissions do not bind root, which is who runs the tests in a container.
import { chmodSync, lchownSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { SCRATCH } from "./environment";

const NOBODY = 65534;

/**
 * Runs `work` with those permissions in force, as the owner of `folders`. That user may be unable to read this
 * project, so whatever `work` loads on demand must have been loaded before.
 */
export async function withModes<T>(folders: string[], modes: Record<string, number>, work: () => Promise<T>) {
  const isRoot = process.geteuid?.() === 0;
  const own = (user: number) => {
    for (const folder of isRoot ? folders : [])
      for (const name of ["", ...readdirSync(folder, { recursive: true, encoding: "utf8" })])
        lchownSync(join(folder, name), user, -1);
  };
  chmodSync(SCRATCH, 0o711);
  own(NOBODY);
  for (const [path, mode] of Object.entries(modes)) chmodSync(path, mode);
  if (isRoot) process.seteuid!(NOBODY);
  try {
    return await work();
  } finally {
    if (isRoot) process.seteuid!(0);
    for (const [path, mode] of Object.entries(modes)) chmodSync(path, mode | 0o700);
    own(0);
  }
}
