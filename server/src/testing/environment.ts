// The program and the environment with which this machine starts a test command.
import { sync as spawnSync } from "cross-spawn";
import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { directoriesAbove, joinPath } from "../base/paths";
import type { PlannedCommand } from "./plan";
import { type Launch, readIfThere } from "./results/results";

export interface Machine {
  /** Absolute. */
  root: string;
  /** The interpreter that the user chose in the editor. */
  python?: string;
}

export interface Start {
  argv: [string, ...string[]];
  env: NodeJS.ProcessEnv;
}

const isWindows = (): boolean => process.platform === "win32";

/** With a lower-case drive letter, as VS Code gives it, vitest loads itself twice and finds no suite. */
export const withUpperCaseDrive = (path: string): string =>
  path.replace(/^[a-z]:(?=[\\/])/, (drive) => drive.toUpperCase());

function environmentWith(own: Record<string, string>): NodeJS.ProcessEnv {
  // An editor sets these for our own process. They would turn a tested Electron application into plain Node.js.
  const { ELECTRON_RUN_AS_NODE: _asNode, ELECTRON_NO_ASAR: _noArchives, ...inherited } = process.env;
  // Bytecode that git does not ignore would count as a change to the tree.
  const env: NodeJS.ProcessEnv = { PYTHONDONTWRITEBYTECODE: "1", ...inherited, ...own };
  // Plug'n'Play loads itself through the first, so both are added to, never replaced.
  for (const [name, separator] of Object.entries({ NODE_OPTIONS: " ", PYTHONPATH: delimiter }))
    if (own[name] && process.env[name]) env[name] = `${process.env[name]}${separator}${own[name]}`;
  return env;
}

const programIn = (folder: string, name: string): string | undefined =>
  (isWindows() ? [".exe", ".cmd", ".bat"] : [""]).map((ending) => join(folder, name + ending)).find(existsSync);

const isOnPath = (name: string): boolean =>
  (process.env.PATH ?? "").split(delimiter).some((folder) => isAbsolute(folder) && programIn(folder, name));

/** Nearest first, up to the repository's root. */
const foldersAbove = (cwd: string, root: string): string[] =>
  [...directoriesAbove(joinPath(cwd, "_"))].map((directory) => join(root, directory));

/** The environment that the project has made for itself: with venv or uv beside its code, or wherever Poetry put it. */
function projectsPython(folders: readonly string[]): string | undefined {
  const pythonOf = (environment: string): string | undefined =>
    programIn(join(environment, isWindows() ? "Scripts" : "bin"), "python");
  for (const folder of folders) {
    const forUv = existsSync(join(folder, "uv.lock")) ? process.env.UV_PROJECT_ENVIRONMENT : undefined;
    const names = [...(forUv ? [forUv] : []), ".venv", "venv"];
    const own = names.map((name) => pythonOf(resolve(folder, name))).find(Boolean);
    if (own) return own;
    if (!existsSync(join(folder, "poetry.lock")) || !isOnPath("poetry")) continue;
    // Poetry would answer with an active environment, such as conda's base.
    const { CONDA_PREFIX: _conda, VIRTUAL_ENV: _active, ...env } = process.env;
    const { stdout } = spawnSync("poetry", ["env", "info", "--path"], {
      cwd: folder,
      env,
      encoding: "utf8",
      timeout: 20_000,
    });
    if (stdout?.trim()) return pythonOf(stdout.trim());
  }
  return undefined;
}

function startPython(args: string[], env: NodeJS.ProcessEnv, cwd: string, { root, python }: Machine): Start {
  const program = python && existsSync(python) ? python : projectsPython(foldersAbove(cwd, root));
  if (program === undefined) {
    // Outside an active environment, "python" alone may not exist.
    const hasPlainName = isWindows() || process.env.VIRTUAL_ENV || process.env.CONDA_PREFIX;
    return { argv: [hasPlainName ? "python" : "python3", ...args], env };
  }
  // As if it were active: tests start the project's own scripts by name.
  const path = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  return { argv: [program, ...args], env: { ...env, [path]: `${dirname(program)}${delimiter}${env[path] ?? ""}` } };
}

/** The words that start a program of `node_modules`; undefined when it is not installed. Nothing is downloaded. */
function launcherOf(words: string[], name: string, folder: string): string[] | undefined {
  const folders = [folder];
  while (dirname(folders.at(-1)!) !== folders.at(-1)) folders.push(dirname(folders.at(-1)!));
  const installed = folders.map((each) => programIn(join(each, "node_modules/.bin"), name)).find(Boolean);
  const isPlugAndPlay = folders.some((each) => existsSync(join(each, ".pnp.cjs")));
  if (!installed && !isPlugAndPlay && !isOnPath(name)) return undefined;
  if (isOnPath(words[0]!)) return words;
  // An editor's PATH often lacks a package manager that the user's shell has.
  for (const each of words[0] === "yarn" ? folders : []) {
    const release = /^yarnPath:\s*["']?([^"'\r\n]+)/m.exec(readIfThere(join(each, ".yarnrc.yml")) ?? "")?.[1];
    if (release) return ["node", resolve(each, release), ...words.slice(1)];
  }
  return installed ? [installed] : words;
}

/** Undefined when the command's runner is one that the project should have installed, and has not. */
export function startOf(
  { cwd, installed, env: stated }: Pick<PlannedCommand, "cwd" | "installed" | "env">,
  { argv, env: added }: Pick<Launch, "argv" | "env">,
  machine: Machine,
): Start | undefined {
  const env = environmentWith({ ...stated, ...added });
  if (argv[0] === "python") return startPython(argv.slice(1), env, cwd, machine);
  if (!installed) return { argv: argv as Start["argv"], env };
  const launcher = launcherOf(argv.slice(0, installed.words), installed.name, join(machine.root, cwd));
  return launcher && { argv: [...launcher, ...argv.slice(installed.words)] as Start["argv"], env };
}
