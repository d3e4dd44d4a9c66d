// Finds the test runners that a repository is seen to use, and makes their commands for a list of test items.
// Nothing is executed, so a setting that is computed at run time counts as unknown.
import { directoriesAbove, joinPath } from "../../base/paths";
import { filesUnder } from "../../projects/declarations";
import type { ProjectGraph } from "../../projects/projects";
import type { TestCommand } from "../../protocol/report";
import type { FileView } from "../../repository/types";
import { filesOf, type TestItem } from "../../facts/test-item";
import { readCargo } from "./cargo";
import { readCtest } from "./ctest";
import { readDotnet } from "./dotnet";
import { readGo } from "./go";
import { readJavaScript } from "./javascript/javascript";
import { readGradle, readMaven } from "./jvm";
import { readKai } from "./kai";
import { readMix } from "./mix";
import { readPython } from "./python";
import { groupBy, type Runner, type RunnerCommand } from "./runner";

export interface Runners {
  /** `items` come likely first, and so do the commands. `withoutRunner` lists files. */
  commandsFor(items: readonly TestItem[]): { commands: TestCommand[]; withoutRunner: string[] };
  /** True: a runner collects the file. False: surely none does. Undefined: their patterns do not say. */
  collects(path: string): boolean | undefined;
  /** Set-up files that the runner loads before that test file. */
  setupFilesOf(testFile: string): readonly string[];
}

const READERS = [
  readJavaScript,
  readPython,
  readGo,
  readCargo,
  readMaven,
  readGradle,
  readCtest,
  readDotnet,
  readMix,
  readKai,
];

interface Assignment {
  runner: Runner | undefined;
  collected: boolean | undefined;
  setupFiles: readonly string[];
}

export function readRunners(view: FileView, projects: ProjectGraph): Runners {
  const byDirectory = groupBy(
    READERS.flatMap((read) => read(view, projects)),
    (runner) => runner.directory,
  );
  const assignments = new Map<string, Assignment>();

  const { paths } = view;
  const believed = new Map<Runner, boolean>();

  /** Patterns that rule out every file are about build output, or were misread, and so rule out none. */
  function collectedBy(runner: Runner, path: string): boolean | undefined {
    const collected = runner.collects?.(path);
    if (collected !== false) return collected;
    if (!believed.has(runner)) {
      const mayCollect = (file: string): boolean => runner.accepts.test(file) && runner.collects!(file) !== false;
      const setupFiles = runner.setupFiles ?? [];
      believed.set(
        runner,
        filesUnder({ paths }, runner.directory).some((file) => !setupFiles.includes(file) && mayCollect(file)),
      );
    }
    return believed.get(runner) ? false : undefined;
  }

  function assign(path: string): Assignment {
    const candidates = [...directoriesAbove(path)]
      .flatMap((directory) => byDirectory.get(directory) ?? [])
      .filter((runner) => runner.accepts.test(path))
      .map((runner) => ({ runner, collected: collectedBy(runner, path) }));
    const willing = candidates.filter(({ collected }) => collected !== false);
    // The nearest runner has the first say; in one directory, one that is known to collect the file.
    const nearest = willing.filter(({ runner }) => runner.directory === willing[0]!.runner.directory);
    const sure = willing.find(({ collected }) => collected);
    const chosen = nearest.find(({ collected }) => collected) ?? nearest.find(({ runner }) => runner.select) ?? sure;
    // A project with no runner of its own may be tested in some way that we cannot see.
    const isRefused =
      willing.length === 0 &&
      candidates.some(({ runner }) => projects.projectOf(joinPath(runner.directory, "_")) === projects.projectOf(path));
    return {
      runner: chosen?.runner,
      collected: sure ? true : isRefused ? false : undefined,
      setupFiles: [...new Set(willing.flatMap(({ runner }) => runner.setupFiles ?? []))].sort(),
    };
  }

  function assignmentOf(path: string): Assignment {
    if (!assignments.has(path)) assignments.set(path, assign(path));
    return assignments.get(path)!;
  }

  return {
    collects: (path) => assignmentOf(path).collected,
    setupFilesOf: (path) => assignmentOf(path).setupFiles,
    commandsFor(items) {
      const commands: TestCommand[] = [];
      let withoutRunner: string[] = [];
      for (const [runner, group] of groupBy(items, ({ file }) => assignmentOf(file).runner)) {
        if (runner?.select === undefined) withoutRunner = withoutRunner.concat(filesOf(group));
        else for (const command of runner.select(group)) commands.push(offer(command, runner.directory));
      }
      return { commands, withoutRunner: withoutRunner.sort() };
    },
  };
}

/**
 * A Report is plain data, so what its commands' runners know is kept beside it. The key is the `argv` array itself,
 * since the command of a sibling checkout enters a Report with another `cwd`.
 */
const offered = new WeakMap<TestCommand["argv"], RunnerCommand>();

function offer(command: RunnerCommand, directory: string): TestCommand {
  offered.set(command.argv, command);
  return { cwd: directory || ".", argv: command.argv };
}

/** Only for a command that `commandsFor` made in this process, so nothing that came from outside is ever started. */
export function runnerCommandOf({ argv }: TestCommand): RunnerCommand {
  const command = offered.get(argv);
  if (!command) throw new Error(`No runner offered the command ${argv.join(" ")}`);
  return command;
}
