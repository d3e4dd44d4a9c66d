// Permissions do not bind root, which is who runs the tests in a container.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, lchownSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Report } from "../../server/src/protocol/report";
import { CLI } from "./cli";
import { SCRATCH } from "./environment";

const NOBODY = 65534;
const IS_ROOT = process.getuid?.() === 0;
/** That user may be unable to read this project. */
const COPY = join(SCRATCH, "dist");

export const everythingIn = (folder: string) =>
  ["", ...readdirSync(folder, { recursive: true, encoding: "utf8" })].map((name) => join(folder, name));

/** The command line's Report, made by an ordinary user who owns the repository, while `paths` have that mode. */
export function reportWithMode(root: string, paths: string[] = [], mode = 0): Report {
  const giveTo = (user: number) => {
    for (const path of IS_ROOT ? [...everythingIn(root), ...paths] : []) lchownSync(path, user, -1);
  };
  if (!existsSync(COPY)) cpSync(dirname(CLI), COPY, { recursive: true });
  for (const path of [SCRATCH, join(SCRATCH, "gitconfig"), ...everythingIn(COPY)]) chmodSync(path, 0o755);
  giveTo(NOBODY);
  for (const path of paths) chmodSync(path, mode);
  try {
    const demotion = IS_ROOT ? [`--import=data:text/javascript,process.setuid(${NOBODY})`] : [];
    const args = [...demotion, join(COPY, "cli.js"), "--format", "json"];
    return JSON.parse(execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" }));
  } finally {
    for (const path of paths) chmodSync(path, 0o700);
    giveTo(0);
  }
}
