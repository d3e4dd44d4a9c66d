// A terminal that runs test commands one after another. They are started without a shell and not as tasks, because
// VS Code would expand `${…}` in a task's arguments, and those hold file names.
import spawn from "cross-spawn";
import * as vscode from "vscode";
import { type ChildProcess, execFile } from "node:child_process";
import { commandLine, printable, TEST_ENVIRONMENT } from "../../server/src/protocol/protocol";
import { Part } from "./parts";

export interface Command {
  /** Absolute. */
  cwd: string;
  argv: string[];
}

export type Verdict = "passed" | "failed" | "stopped";

const CONTROL_C = "\x03";

export class TestTerminal extends Part implements vscode.Pseudoterminal {
  private readonly written = this.own(new vscode.EventEmitter<string>());
  readonly onDidWrite = this.written.event;
  readonly finished: Promise<Verdict>;
  private finish: (verdict: Verdict) => void = () => {};
  private child: ChildProcess | undefined;
  private stopped = false;

  constructor(private readonly commands: readonly Command[]) {
    super();
    this.finished = new Promise((resolve) => (this.finish = resolve));
  }

  open(): void {
    void this.runAll().then(this.finish);
  }

  close(): void {
    this.stop();
    this.finish("stopped");
    this.dispose();
  }

  handleInput(data: string): void {
    if (data === CONTROL_C) this.stop();
  }

  /** With its children: runners start workers. */
  private stop(): void {
    this.stopped = true;
    const pid = this.child?.pid;
    if (pid === undefined) return;
    try {
      if (process.platform === "win32") execFile("taskkill", ["/pid", String(pid), "/t", "/f"], () => {});
      else process.kill(-pid, "SIGTERM");
    } catch {
      // It has just ended by itself.
    }
  }

  private write(text: string): void {
    this.written.fire(text.replace(/\r?\n/g, "\r\n"));
  }

  private async runAll(): Promise<Verdict> {
    let passed = true;
    for (const command of this.commands) {
      if (!this.stopped) passed = (await this.run(command)) && passed;
    }
    if (this.stopped) this.write("\nStopped.\n");
    else
      this.write(passed ? "\nThe impacted tests passed. That is not a full run.\n" : "\nThe impacted tests failed.\n");
    return this.stopped ? "stopped" : passed ? "passed" : "failed";
  }

  private run({ cwd, argv: [program = "", ...args] }: Command): Promise<boolean> {
    this.write(
      `\x1b[2m${printable(cwd)}\x1b[0m\n\x1b[1m> ${printable(commandLine({ cwd: ".", argv: [program, ...args] }))}\x1b[0m\n`,
    );
    // The extension host's own variable would turn a tested Electron app into Node.
    const { ELECTRON_RUN_AS_NODE: _, ...inherited } = process.env;
    const env = { ...TEST_ENVIRONMENT, ...inherited };
    const detached = process.platform !== "win32";
    const child = (this.child = spawn(program, args, { cwd, env, detached, stdio: ["ignore", "pipe", "pipe"] }));
    for (const output of [child.stdout, child.stderr])
      output?.setEncoding("utf8").on("data", (text: string) => this.write(text));
    return new Promise((resolve) => {
      const end = (passed: boolean): void => {
        if (this.child === child) this.child = undefined;
        resolve(passed);
      };
      child.on("close", (code) => end(code === 0));
      child.on("error", (error) => {
        this.write(`Could not start ${program}: ${error.message}. Is it installed and on PATH?\n`);
        end(false);
      });
    });
  }
}
