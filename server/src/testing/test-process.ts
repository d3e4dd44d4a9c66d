// How a test command is started, alike by the command line and the editor.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { directoriesAbove, joinPath } from "../base/paths";
import type { TestCommand } from "../protocol/report";

/** Bytecode that git does not ignore would count as a change to the tree. */
export const TEST_ENVIRONMENT = { PYTHONDONTWRITEBYTECODE: "1" };

/** The active environment, else the project's own, else the system's, where "python" alone may not exist. */
function pythonFor(cwd: string, root: string): string {
  if (process.env.VIRTUAL_ENV || process.env.CONDA_PREFIX) return "python";
  const isWindows = process.platform === "win32";
  const own = [...directoriesAbove(joinPath(cwd, "_"))]
    .flatMap((directory) => [".venv", "venv"].map((name) => join(root, directory, name)))
    .map((environment) => join(environment, isWindows ? "Scripts/python.exe" : "bin/python"));
  return own.find((path) => existsSync(path)) ?? (isWindows ? "python" : "python3");
}

/** The arguments to start, with the program that this machine has for it. */
export function localArgv({ cwd, argv: [program = "", ...args] }: TestCommand, root: string): [string, ...string[]] {
  return [program === "python" ? pythonFor(cwd, root) : program, ...args];
}
