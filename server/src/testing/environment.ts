// The program and the environment with which this machine starts a test command.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { directoriesAbove, joinPath } from "../base/paths";
import type { TestCommand } from "../protocol/report";

export function testEnvironment(): NodeJS.ProcessEnv {
  // An editor sets these for our own process. They would turn a tested Electron application into plain Node.js.
  const { ELECTRON_RUN_AS_NODE: _asNode, ELECTRON_NO_ASAR: _noArchives, ...inherited } = process.env;
  // Bytecode that git does not ignore would count as a change to the tree.
  return { PYTHONDONTWRITEBYTECODE: "1", ...inherited };
}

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
