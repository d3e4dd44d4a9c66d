// Parsers of coverage reports. Each throws on a damaged report: half of one would call tested code untested.
import { listAt, tableAt, textAt, textsAt } from "../data";
import { elementsNamed, parseXml } from "../xml";

export type LineHits = Map<number, number>;

export interface CoverageReport {
  /** By the path as the report writes it. */
  files: Map<string, LineHits>;
  /** Folders that those paths may be relative to. */
  sources: string[];
}

export function parseCoverage(content: string): CoverageReport {
  const text = content.trimStart();
  if (text.startsWith("<")) return parseCobertura(text);
  if (text.startsWith("mode:")) return parseGoProfile(text);
  if (/^(TN|SF):/m.test(text)) return parseLcov(text);
  throw new Error(text === "" ? "it is empty" : "it is not LCOV, Cobertura XML or a Go cover profile");
}

function hitsOf(report: CoverageReport, path: string): LineHits {
  if (!report.files.has(path)) report.files.set(path, new Map());
  return report.files.get(path)!;
}

export function addHits(hits: LineHits, line: number, count: number): void {
  hits.set(line, (hits.get(line) ?? 0) + count);
}

function parseLcov(text: string): CoverageReport {
  const report: CoverageReport = { files: new Map(), sources: [] };
  let hits: LineHits | undefined;
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    if (line.startsWith("SF:")) hits = hitsOf(report, line.slice(3).trim());
    else if (line.startsWith("end_of_record")) hits = undefined;
    else if (line.startsWith("DA:")) {
      const [, number, count] = /^DA:(\d+),(-?[\d.e+]+)(?:,|\s*$)/.exec(line) ?? [];
      if (hits === undefined || !Number.isFinite(Number(count))) throw new Error(`line ${index + 1} is malformed`);
      addHits(hits, Number(number), Math.max(Number(count), 0));
    }
  }
  if (hits !== undefined) throw new Error("it ends in the middle of a record");
  return report;
}

function parseCobertura(text: string): CoverageReport {
  const coverage = tableAt(parseXml(text), "coverage");
  if (!("packages" in coverage)) throw new Error("it is XML, but not Cobertura's");
  const report: CoverageReport = { files: new Map(), sources: textsAt(coverage, "sources", "source") };
  for (const element of elementsNamed(coverage.packages, "class")) {
    const path = textAt(element, "@filename");
    if (path === undefined) throw new Error("a class has no filename");
    // The lines under <methods> repeat these.
    for (const line of listAt(element, "lines", "line")) {
      const [number, count] = [Number(textAt(line, "@number")), Number(textAt(line, "@hits"))];
      if (!Number.isInteger(number) || !(count >= 0)) throw new Error(`a line of ${path} is malformed`);
      addHits(hitsOf(report, path), number, count);
    }
  }
  return report;
}

const LONGEST_BLOCK = 100_000;

function parseGoProfile(text: string): CoverageReport {
  // With -coverpkg, a block is listed once for each test binary.
  const blocks = new Map<string, { path: string; first: number; last: number; count: number }>();
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    if (line === "" || line.startsWith("mode:")) continue;
    const [, key, path, first, last, count] = /^((.+):(\d+)\.\d+,(\d+)\.\d+) \d+ (\d+)$/.exec(line) ?? [];
    if (key === undefined || Number(last) - Number(first) > LONGEST_BLOCK)
      throw new Error(`line ${index + 1} is malformed`);
    blocks.set(key, {
      path: path!,
      first: Number(first),
      last: Number(last),
      count: Number(count) + (blocks.get(key)?.count ?? 0),
    });
  }
  const report: CoverageReport = { files: new Map(), sources: [] };
  for (const { path, first, last, count } of blocks.values()) {
    const hits = hitsOf(report, path);
    for (let line = first; line <= last; line++) hits.set(line, Math.max(hits.get(line) ?? 0, count));
  }
  return report;
}
