// The commands that are offered for a selection, and what really runs when they are carried out.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { TestItem } from "../../server/src/facts/test-item";
import { readProjects } from "../../server/src/projects/projects";
import { commandLine } from "../../server/src/protocol/wording";
import { runPlans } from "../../server/src/testing/executor";
import { readRunners } from "../../server/src/testing/runners/runners";
import { scratchDirectory, write } from "./repository";
import { viewOf } from "./view";

export function runnersOf(files: Record<string, string | object>) {
  const view = viewOf(files);
  return readRunners(view, readProjects(view));
}

export const wholeFile = (file: string) => ({ file, items: [], cases: [] });

/** Each name is a case's titles, joined by " > ". The file declares one more. */
export function someCases(file: string, ...names: string[]) {
  const cases = [...names, "unselected"].map((name): TestItem => ({
    kind: "case",
    file,
    titles: name.split(" > "),
    line: 1,
  }));
  return { file, items: cases.slice(0, -1), cases };
}

/** A path stands for its whole file. */
export const commandsFor = (files, ...selected) =>
  runnersOf(files).commandsFor(selected.map((each) => (typeof each === "string" ? wholeFile(each) : each)));

export const commandLines = (files, ...selected) =>
  commandsFor(files, ...selected).commands.map(
    ({ cwd, argv, env = {} }) =>
      `${cwd}: ${[...Object.entries(env).map((entry) => entry.join("=")), ...argv].join(" ")}`,
  );

/** A statement for a test's body that records `name` as having run. */
export const record = (name: string) =>
  `process.getBuiltinModule("node:fs").appendFileSync(process.env.RAN, ${JSON.stringify(`${name}\n`)});`;

/** What the tests recorded. `prepare` installs what the runner needs in the folder. */
export async function reallyRun(
  files: Record<string, string | object>,
  selected: string[],
  prepare = (_root: string) => {},
) {
  const view = viewOf(files);
  const root = scratchDirectory();
  write(root, Object.fromEntries(view.paths.map((path) => [path, view.text(path)!])));
  prepare(root);
  const log = join(scratchDirectory(), "ran");
  const commands = commandsFor(files, ...selected).commands.map((each) => ({
    ...each,
    env: { ...each.env, RAN: log },
  }));
  let output = "";
  const onEvent = (event) => (output += event.text ?? "");
  const plan = { home: "", commands, selected: selected.map(wholeFile), notRun: [] };
  const run = await runPlans([plan], root, { signal: new AbortController().signal, onEvent });
  if (run.outcome !== "passed")
    throw new Error([...run.executions.map(commandLine), JSON.stringify(run.not_run), output].join("\n"));
  return existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").sort() : [];
}
