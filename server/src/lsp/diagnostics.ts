// Turns findings into LSP diagnostics, and sends only the files whose list changed.
import { isDeepStrictEqual } from "node:util";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import type { Analysis } from "../engine/engine";
import type { Finding } from "../protocol/findings";
import type { Client } from "./client";
import { type Locations, rangeOf } from "./locations";
import type { Settings } from "./settings";

const SOURCE = "blast-radius";

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
} as const;

/** Undefined when the settings hide it. They can only quieten a warning, and never touch a broken call. */
export function diagnosticOf(finding: Finding, locations: Locations, settings: Settings): Diagnostic | undefined {
  const ceiling = finding.code === "broken-call" ? "error" : settings.severity;
  if (ceiling === "off") return undefined;
  return {
    source: SOURCE,
    code: finding.code,
    severity: Math.max(SEVERITIES[finding.severity], SEVERITIES[ceiling]) as DiagnosticSeverity,
    range: rangeOf(finding),
    message: finding.message,
    relatedInformation: finding.related.map((span) => ({
      location: locations.locationOf(span),
      message: span.message,
    })),
  };
}

export class DiagnosticsPublisher {
  private published = new Map<string, Diagnostic[]>();

  constructor(
    private readonly client: Client,
    private readonly locations: Locations,
  ) {}

  publish({ findings, configurationProblems }: Pick<Analysis, "findings" | "configurationProblems">): void {
    const byFile = new Map<string, Diagnostic[]>();
    const add = (file: string, diagnostic: Diagnostic | undefined): void => {
      if (!diagnostic) return;
      if (!byFile.has(file)) byFile.set(file, []);
      byFile.get(file)?.push(diagnostic);
    };
    for (const finding of findings) add(finding.file, diagnosticOf(finding, this.locations, this.client.settings));
    for (const { file, line = 1, message } of configurationProblems) {
      const range = { start: { line: line - 1, character: 0 }, end: { line, character: 0 } };
      add(file, { source: SOURCE, code: "configuration", severity: DiagnosticSeverity.Error, range, message });
    }

    const next = new Map([...byFile].map(([file, diagnostics]) => [this.locations.uriOf(file), diagnostics]));
    for (const uri of this.published.keys()) if (!next.has(uri)) this.send(uri, []);
    for (const [uri, diagnostics] of next) {
      if (!isDeepStrictEqual(diagnostics, this.published.get(uri))) this.send(uri, diagnostics);
    }
    this.published = next;
  }

  clear(): void {
    this.publish({ findings: [], configurationProblems: [] });
  }

  private send(uri: string, diagnostics: Diagnostic[]): void {
    this.client.inBackground(this.client.connection.sendDiagnostics({ uri, diagnostics }));
  }
}
