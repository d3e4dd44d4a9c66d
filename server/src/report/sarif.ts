// The findings as SARIF 2.1.0, for code scanning. The trust verdict is in the run's properties and notifications.
import { version } from "../../../package.json";
import type { Finding, Severity, Span } from "../protocol/findings";
import type { Report } from "../protocol/report";
import { trustVerdict } from "../protocol/wording";

const RULES: Record<Finding["code"], { level: string; summary: string; help: string }> = {
  "unprotected-caller": {
    level: "warning",
    summary: "Changed code is called from a function that no test reaches",
    help: "The change can break this caller and no test would notice. Add a test that reaches it, or check it by hand.",
  },
  "untested-reach": {
    level: "warning",
    summary: "A changed function has callers that no test reaches",
    help: "Add tests that reach the related callers, or check them by hand.",
  },
  "broken-call": {
    level: "error",
    summary: "The target of a call is gone, or its arguments no longer fit",
    help: "Update the call, or restore what it relies on.",
  },
};

const LEVELS: Record<Severity, string> = { error: "error", warning: "warning", information: "note", hint: "note" };

export function toSarif({ trust, source, fingerprint }: Report, findings: readonly Finding[]): object {
  const rules = Object.entries(RULES).map(([id, { level, summary, help }]) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary}.` },
    help: { text: help },
    defaultConfiguration: { level },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.code,
    ruleIndex: rules.findIndex(({ id }) => id === finding.code),
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [locationOf(finding)],
    relatedLocations: finding.related.map((span, id) => ({
      id,
      ...locationOf(span),
      message: messageOf(span.message),
    })),
  }));
  const toolExecutionNotifications = [
    { level: "note", message: messageOf(trustVerdict(trust)) },
    ...trust.uncertainties.map(({ kind, message }) => ({
      level: "warning",
      descriptor: { id: kind },
      message: messageOf(message),
    })),
  ];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "blast-radius", version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        columnKind: "utf16CodeUnits",
        results,
        properties: { source, fingerprint, trust },
      },
    ],
  };
}

/** In a message, "[text](target)" is a link and "{0}" a placeholder. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&").replace(/\[([^\]]*)\](?=\()/g, "\\[$1\\]") };
}

function locationOf({ file, line, column, length }: Span): object {
  return {
    physicalLocation: {
      artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
      region: { startLine: line, startColumn: column + 1, endLine: line, endColumn: column + length + 1 },
    },
  };
}
