// Runs the commands that are offered for a selection, and finds out which test files really ran.
import { sync as spawnSync } from "cross-spawn";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readProjects } from "../../server/src/projects/projects";
import { readRunners } from "../../server/src/testing/runners/runners";
import { wholeFile } from "../../server/src/facts/test-item";
import { scratchDirectory, write } from "./repository";
import { viewOf } from "./view";

export function runnersOf(files: Record<string, string | object>) {
  const view = viewOf(files);
  return readRunners(view, readProjects(view));
}

/** A statement for a test's body that records `name` as having run. */
export const record = (name: string) =>
  `process.getBuiltinModule("node:fs").appendFileSync(process.env.RAN, ${JSON.stringify(`${name}\n`)});`;

/** `prepare` installs what the runner needs in the folder. */
export function reallyRun(files: Record<string, string | object>, selected: string[], prepare = (_root: string) => {}) {
  const view = viewOf(files);
  const root = scratchDirectory();
  write(root, Object.fromEntries(view.paths.map((path) => [path, view.text(path)!])));
  prepare(root);
  const log = join(scratchDirectory(), "ran");
  for (const { cwd, argv } of runnersOf(files).commandsFor(selected.map(wholeFile)).commands) {
    const options = { cwd: join(root, cwd), env: { ...process.env, RAN: log }, encoding: "utf8" } as const;
    const { status, stdout, stderr } = spawnSync(argv[0], argv.slice(1), options);
    if (status !== 0) throw new Error(`${argv.join(" ")} exited ${status}\n${stdout}\n${stderr}`);
  }
  return existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").sort() : [];
}
