// The one place where tests are started, for the command line and the editor alike. No shell takes part.
import spawn from "cross-spawn";
import { join } from "node:path";
import type { TestCommand } from "../protocol/report";
import type { Execution, TestRun, TestRunEvent } from "../protocol/test-run";
import { localArgv, testEnvironment } from "./environment";
import { ProcessTree } from "./process-tree";
import type { FinishedCommand } from "./runners/runner";
import { runnerCommandOf } from "./runners/runners";

export interface RunOptions {
  /** Cancels the run. The processes get the signal that its reason names, else SIGTERM. */
  signal: AbortSignal;
  onEvent: (event: TestRunEvent) => void;
  /** Has the runners write straight to these, so that they see a terminal. Otherwise their output comes as events. */
  streams?: { stdout: NodeJS.WriteStream; stderr: NodeJS.WriteStream };
}

/** How long a cancelled runner may clean up before it is killed. */
const GRACE_MILLISECONDS = 5000;

/** One after another, and on after a failure. `root` is the absolute folder from which each `cwd` counts. */
export async function runCommands(
  commands: readonly TestCommand[],
  root: string,
  options: RunOptions,
): Promise<TestRun> {
  const executions: Execution[] = [];
  let outcome: TestRun["outcome"] = "passed";
  for (const command of commands) {
    const fromRunner = runnerCommandOf(command);
    const finished = options.signal.aborted ? undefined : await execute(command, root, options);
    if (options.signal.aborted) return { outcome: "cancelled", executions };
    executions.push({ ...command, exit_code: finished?.exitCode ?? null });
    const own = finished ? fromRunner.readResults(finished).outcome : "incomplete";
    if (outcome !== "failed" && own !== "passed") outcome = own;
  }
  return { outcome, executions };
}

/** Undefined when the program could not be started. */
async function execute(command: TestCommand, root: string, options: RunOptions): Promise<FinishedCommand | undefined> {
  const { signal, onEvent, streams } = options;
  const [program, ...args] = localArgv(command, root);
  onEvent({ kind: "command", command, program });
  // A group of its own also holds a runner's orphans, but would cut it off from the terminal that it shares with us.
  const leadsGroup = !streams && process.platform !== "win32";
  const child = spawn(program, args, {
    cwd: join(root, command.cwd),
    env: testEnvironment(),
    detached: leadsGroup,
    windowsHide: !streams,
    stdio: ["ignore", streams?.stdout ?? "pipe", streams?.stderr ?? "pipe"],
  });
  const pipes = [child.stdout, child.stderr];
  for (const pipe of pipes) pipe?.setEncoding("utf8").on("data", (text: string) => onEvent({ kind: "output", text }));

  const tree = child.pid === undefined ? undefined : new ProcessTree(child.pid, leadsGroup);
  const kill = (): void => {
    tree?.signal("SIGKILL");
    // A daemon that has left the tree may still hold them open.
    for (const pipe of pipes) pipe?.destroy();
  };
  let grace: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    tree?.signal(typeof signal.reason === "string" ? (signal.reason as NodeJS.Signals) : "SIGTERM");
    grace = setTimeout(kill, GRACE_MILLISECONDS);
  };
  signal.addEventListener("abort", cancel);
  process.on("exit", kill);

  const finished = await new Promise<FinishedCommand | undefined>((resolve) => {
    child.on("close", (code) => resolve({ exitCode: code ?? 1 }));
    child.on("error", (error: NodeJS.ErrnoException) => {
      onEvent({ kind: "not-started", program, cause: error.code ?? error.message });
      resolve(undefined);
    });
  });
  signal.removeEventListener("abort", cancel);
  process.off("exit", kill);
  clearTimeout(grace);
  if (signal.aborted) kill();
  return finished;
}
