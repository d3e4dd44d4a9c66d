// What the scripts share. It imports only Node's own modules, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));

/** Runs a Node script from the project's root, and ends this process if it fails. */
export function node(args, options = {}) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) process.exit(status ?? 1);
}

export function findOnPath(...names) {
  const extensions = process.platform === "win32" ? [".cmd", ".exe"] : [""];
  const directories = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => directories.flatMap((directory) => extensions.map((end) => join(directory, name + end))))
    .find((path) => existsSync(path));
}

/** Installs the dependencies, unless each is there in the version that the lock file names. */
export function installDependencies() {
  const locked = existsSync(join(root, "package-lock.json")) ? readJson("package-lock.json").packages : {};
  const isInstalled = (name) =>
    existsSync(join(root, "node_modules", name, "package.json")) &&
    [undefined, readJson("node_modules", name, "package.json").version].includes(
      locked[`node_modules/${name}`]?.version,
    );
  if (Object.keys(readJson("package.json").devDependencies).every(isInstalled)) return;

  // The npm that runs this script passes on its own flags, such as --global or --dry-run, and they must not apply.
  const flags = ["--no-global", "--location=project", "--no-dry-run", "--no-json", "--include=dev"];
  // Only the grammars' .wasm files are used, so nothing needs compiling.
  const args = ["install", "--prefix=.", ...flags, "--ignore-scripts", "--no-save", "--no-audit"];
  // Its output goes to stderr, because `npm pack` prints its result on stdout.
  const { status } = spawnSync("npm", args, {
    cwd: root,
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  if (status === 0) return;
  console.error("The dependencies could not be installed. Mend what npm reports above, then try again.");
  process.exit(1);
}
