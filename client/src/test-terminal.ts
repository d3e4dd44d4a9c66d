// A terminal that shows one run of the impacted tests, which the server carries out. It is no task, because VS Code
// would expand `${…}` in a task's arguments, and those hold file names.
import * as vscode from "vscode";
import { randomUUID } from "node:crypto";
import { commandLine, messageOf, printable, type TestRunEvent } from "../../server/src/protocol/protocol";
import type { LanguageServer } from "./language-server";
import { Part } from "./parts";
import { type Repository, uriOf } from "./repositories";

export interface Ending {
  state: "passed" | "failed" | "stopped";
  /** Of the change that was tested, where the server got to say it. */
  fingerprint?: string;
}

const CONTROL_C = "\x03";
const STATES = { passed: "passed", failed: "failed", incomplete: "failed", cancelled: "stopped" } as const;
const LAST_LINES = {
  passed: "The impacted tests passed. That is not a full run.",
  failed: "The impacted tests failed.",
  stopped: "Stopped.",
};

export class TestTerminal extends Part implements vscode.Pseudoterminal {
  private readonly written = this.own(new vscode.EventEmitter<string>());
  readonly onDidWrite = this.written.event;
  readonly finished: Promise<Ending>;
  private finish: (ending: Ending) => void = () => {};
  private readonly cancellation = new vscode.CancellationTokenSource();

  constructor(
    private readonly server: LanguageServer,
    private readonly repository: Repository,
  ) {
    super();
    this.finished = new Promise((resolve) => (this.finish = resolve));
  }

  open(): void {
    void this.run().then((ending) => {
      this.write(`\n${LAST_LINES[ending.state]}\n`);
      this.finish(ending);
    });
  }

  close(): void {
    this.cancellation.cancel();
    this.finish({ state: "stopped" });
    this.dispose();
  }

  handleInput(data: string): void {
    if (data === CONTROL_C) this.cancellation.cancel();
  }

  private async run(): Promise<Ending> {
    const { token } = this.cancellation;
    const params = { uri: this.repository.uri, run: randomUUID() };
    this.own(this.server.onTestRunEvent(({ run, event }) => run === params.run && this.show(event)));
    try {
      const { outcome, fingerprint } = await this.server.request("blastRadius/runTests", params, token);
      return { state: STATES[outcome], fingerprint };
    } catch (error) {
      if (!token.isCancellationRequested) this.write(`${printable(messageOf(error))}\n`);
      return { state: "stopped" };
    }
  }

  private show(event: TestRunEvent): void {
    if (event.kind === "output") return this.write(event.text);
    if (event.kind === "not-started")
      return this.write(`Could not start ${printable(event.program)} (${event.cause}). Is it installed and on PATH?\n`);
    const folder = uriOf(this.repository, event.command.cwd).fsPath;
    const line = commandLine({ cwd: ".", argv: event.command.argv.with(0, event.program) });
    this.write(`\x1b[2m${printable(folder)}\x1b[0m\n\x1b[1m> ${printable(line)}\x1b[0m\n`);
  }

  private write(text: string): void {
    this.written.fire(text.replace(/\r?\n/g, "\r\n"));
  }
}
