// `blast-radius impact`: the Report, or only the projects that the change calls for.
import { UserError } from "../base/errors";
import type { Analysis, CoChangeOptions } from "../engine/engine";
import { count, trustVerdict } from "../protocol/wording";
import { formatJson, formatReport, type ReportFormat } from "../report/formats";
import { firstFew, note, print, printLines, terminalOptions } from "./output";
import { type CommonFlags, type Session, withSession } from "./session";

export const GATES = ["unprotected", "broken"] as const;
export type Gate = (typeof GATES)[number];

export interface ImpactFlags extends CommonFlags, CoChangeOptions {
  format: ReportFormat;
  affected?: boolean;
  failOn?: Gate[];
}

export function impact(flags: ImpactFlags): Promise<number> {
  const { format, since, minConfidence, minShared, maxChangeset, top, failOn = [] } = flags;
  if (flags.affected && failOn.length > 0)
    throw new UserError("--affected reads no source, so it cannot check --fail-on; give only one");
  return withSession(flags, async (session) => {
    if (flags.affected) return printAffected(session, format);
    const showsHistory = !["sarif", "dot", "mermaid"].includes(format);
    const coChange = Object.entries({ since, minConfidence, minShared, maxChangeset, top });
    const analysis = await session.analyse({
      history: showsHistory ? "wait" : "skip",
      coChange: Object.fromEntries(coChange.filter(([, value]) => value !== undefined)),
    });
    const options = { ...terminalOptions(), changedLineNear: analysis.changedLineNear };
    await print(formatReport(format, analysis.report, analysis.findings, options));
    if (format === "terse") note(trustVerdict(analysis.report.trust));
    const failures = failedGates(analysis, failOn);
    for (const failure of failures) note(failure);
    return failures.length > 0 ? 1 : 0;
  });
}

/** One line for each gate that fails. */
export function failedGates({ report, findings }: Analysis, gates: readonly Gate[]): string[] {
  const warned = findings.filter(
    ({ code, severity, foldedFrom }) => code === "unprotected-caller" && (foldedFrom ?? severity) === "warning",
  );
  const unprotected = [...new Set([...report.structural.unprotected, ...warned.map(({ file }) => file)])];
  const broken = report.broken.map(({ file, line }) => `${file}:${line}`);
  const failures: string[] = [];
  if (gates.includes("unprotected") && unprotected.length > 0)
    failures.push(`failed on ${count(unprotected.length, "unprotected file")}: ${firstFew(unprotected)}`);
  if (gates.includes("broken") && broken.length > 0)
    failures.push(`failed on ${count(broken.length, "broken call")}: ${firstFew(broken)}`);
  return failures;
}

async function printAffected({ engine, request }: Session, format: ReportFormat): Promise<number> {
  const { affected, outside, unread } = await engine.projects(request);
  if (outside.length > 0)
    note(`listing every project, because what lies outside them all changed: ${firstFew(outside)}`);
  for (const { manifest, message } of unread) note(`${manifest}: ${message}`);
  await (format === "json" ? print(formatJson(affected)) : printLines(affected));
  return 0;
}
