// The lens above each function. A client's refresh is global and repaints, so one is asked for only when a lens
// that the client holds would now read differently.
import type { CodeLens } from "vscode-languageserver";
import type { Analysis } from "../engine/engine";
import { lensTitle } from "../protocol/findings";
import { CLIENT_COMMANDS } from "../protocol/protocol";
import type { Client } from "./client";
import { rangeOf } from "./locations";

interface Shown {
  uri: string;
  version: number | null;
  lenses: CodeLens[];
}

const titlesOf = (lenses: CodeLens[]): string => lenses.map((lens) => lens.command?.title).join("\n");

export class LensProvider {
  private readonly shown = new Map<string, Shown>();
  private hasAnalysed = false;

  constructor(private readonly client: Client) {}

  lensesIn(analysis: Analysis, file: string, uri: string, version: number | null): CodeLens[] {
    const lenses = this.compute(analysis, file, uri);
    this.shown.set(file, { uri, version, lenses });
    return lenses;
  }

  /** While indexing, lenses keep their place, so that the code does not jump, but show no count. */
  placeholdersIn(file: string, uri: string, version: number | null): CodeLens[] {
    const before = this.shown.get(file);
    const byLine = new Map(
      before?.version === version ? before.lenses.map(({ range }) => [range.start.line, range]) : [],
    );
    const lenses = [...byLine.values()].map((range) => ({ range, command: { title: "indexing…", command: "" } }));
    this.shown.set(file, { uri, version, lenses });
    return lenses;
  }

  refreshIfChanged(analysis: Analysis): void {
    if (!this.client.refreshesLenses) return;
    // The extension does not ask until the first analysis, so what it shows is not known here.
    let changed = !this.hasAnalysed && Boolean(this.client.options.extension);
    this.hasAnalysed = true;
    for (const [file, shown] of this.shown) {
      const lenses = this.compute(analysis, file, shown.uri);
      if (titlesOf(lenses) === titlesOf(shown.lenses)) continue;
      // A file in a hidden tab is not asked for again, and must not cause a refresh on every keystroke.
      shown.lenses = lenses;
      changed = true;
    }
    if (changed) this.client.refreshLenses();
  }

  withdraw(): void {
    for (const shown of this.shown.values()) shown.lenses = [];
    this.client.refreshLenses();
  }

  forget(file: string): void {
    this.shown.delete(file);
  }

  private compute(analysis: Analysis, file: string, uri: string): CodeLens[] {
    const { settings, options, commands } = this.client;
    if (settings.lenses === "off") return [];
    const canRun = options.extension && options.trusted !== false && analysis.report.tests.commands.length > 0;
    return (analysis.lenses(file) ?? [])
      .filter((lens) => lens.changed || settings.lenses === "all")
      .flatMap((lens) => {
        const range = rangeOf(lens);
        const callers = { title: lensTitle(lens), command: commands.showCallers, arguments: [uri, range.start] };
        const run = { title: "Run impacted tests", command: CLIENT_COMMANDS.runTests, arguments: [uri] };
        return (canRun && lens.changed ? [callers, run] : [callers]).map((command) => ({ range, command }));
      });
  }
}
