// "Run impacted tests", and its outcome for as long as the change stays the one that was tested.
import * as vscode from "vscode";
import { count } from "../../server/src/protocol/protocol";
import type { LanguageServer } from "./language-server";
import type { Row } from "./outline/row";
import { Part } from "./parts";
import { holds, type Repositories, type Repository } from "./repositories";
import { type Ending, TestTerminal } from "./test-terminal";

interface Run {
  fingerprint: string;
  state: "running" | Ending["state"];
  files: number;
  /** Selected files that no command runs. */
  skipped: number;
}

export class TestRuns extends Part {
  private readonly runs = new Map<string, Run>();
  private terminal: vscode.Terminal | undefined;

  constructor(
    private readonly server: LanguageServer,
    repositories: Repositories,
  ) {
    super();
    // Once a change is committed or undone, its run says nothing about the next.
    this.own(
      repositories.onDidChange(() =>
        repositories.all.forEach(({ uri, reach }) => reach?.isEmpty && this.runs.delete(uri)),
      ),
    );
    this.own({ dispose: () => this.terminal?.dispose() });
  }

  async run(repository: Repository): Promise<void> {
    if (!vscode.workspace.isTrusted) throw new Error("Tests are run only in a trusted workspace.");
    // A runner reads the disk.
    const unsaved = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && holds(repository, uri));
    const saved = await Promise.all(unsaved.map((document) => document.save()));
    if (saved.includes(false)) throw new Error("A file could not be saved, so no test was run.");

    const { tests, fingerprint } = await this.server.request("blastRadius/report", { uri: repository.uri });
    if (tests.files.length === 0) throw new Error("No test is seen to reach this change.");
    if (tests.commands.length === 0) throw new Error("No test runner was found for the impacted tests.");
    const pty = new TestTerminal(this.server, repository);
    this.terminal?.dispose();
    this.terminal = vscode.window.createTerminal({
      name: "Impacted tests",
      iconPath: new vscode.ThemeIcon("beaker"),
      pty,
    });
    this.showOutput();

    const skipped = tests.without_runner.length;
    const run: Run = { fingerprint, state: "running", files: tests.files.length - skipped, skipped };
    this.runs.set(repository.uri, run);
    this.changed.fire();
    Object.assign(run, await pty.finished);
    this.changed.fire();
  }

  showOutput(): void {
    if (this.terminal && !this.terminal.exitStatus) this.terminal.show(true);
  }

  /** Undefined when nothing was run. */
  outcomeIn(repository: string, fingerprint: string): Row | undefined {
    const run = this.runs.get(repository);
    if (!run) return undefined;
    const row = (mark: Row["mark"], label: string, detail: string): Row => {
      return { key: "\0outcome", role: "outcome", mark, label, detail, explanation: `${label}: ${detail}.` };
    };
    const files = count(run.files, "file");
    if (run.state === "running") return row("running", "Running", files);
    if (run.fingerprint !== fingerprint) return row("stale", "Last run is stale", "the code has changed since");
    if (run.state === "stopped") return row("stale", "Stopped", "no result");
    if (run.state === "failed") return row("failed", "Failed", "see the terminal");
    return row(
      "passed",
      "Passed",
      `${files}${run.skipped > 0 ? `, ${run.skipped} without a runner` : ""}, not a full run`,
    );
  }
}
