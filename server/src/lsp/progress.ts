// Shows indexing as LSP work-done progress, for clients that can show it.
import type { WorkDoneProgressServerReporter } from "vscode-languageserver";
import type { Client } from "./client";

export class IndexingProgress {
  private reporter: Promise<WorkDoneProgressServerReporter> | undefined;
  private percentage = -1;

  constructor(private readonly client: Client) {}

  report(done: number, total: number): void {
    const percentage = Math.floor((100 * done) / Math.max(total, 1));
    if (!this.client.capabilities.window?.workDoneProgress || percentage === this.percentage) return;
    this.percentage = percentage;
    this.reporter ??= this.client.connection.window.createWorkDoneProgress().then((reporter) => {
      reporter.begin("Blast Radius", 0, "indexing");
      return reporter;
    });
    const message = `indexing ${done} of ${total} files`;
    this.client.inBackground(this.reporter.then((reporter) => reporter.report(percentage, message)));
  }

  end(): void {
    if (this.reporter) this.client.inBackground(this.reporter.then((reporter) => reporter.done()));
    this.reporter = undefined;
    this.percentage = -1;
  }
}
