// Parsers of coverage reports. Each throws on a damaged report: half of one would call tested code untested.
import { isTable, tableAt, textAt, valueAt } from "../../base/data";
import { addLine, type CoverageReport, hitsOfLines, hitsOfStatements, type LineHits, NumbersByFile } from "./line-hits";
import { parseXmlReport } from "./xml-formats";

export function parseCoverage(content: string): CoverageReport {
  const start = content.trimStart();
  if (start.startsWith("<")) return parseXmlReport(start);
  if (start.startsWith("{")) return { files: parseIstanbul(start).foldedBy(hitsOfStatements), sources: [] };
  if (start.startsWith("mode:")) return { files: parseGoProfile(content).foldedBy(hitsOfBlocks), sources: [] };
  if (/^(TN|SF):/m.test(start)) return { files: parseLcov(content).foldedBy(hitsOfLines), sources: [] };
  const known = "LCOV, Istanbul's JSON, a Go cover profile, or the XML of Cobertura, JaCoCo or Clover";
  throw new Error(start === "" ? "it is empty" : `it is not ${known}`);
}

/** Throws at the first line, blank ones aside, that `accepts` refuses. */
function readLines(text: string, accepts: (line: string) => boolean): void {
  const ending = text.includes("\n") ? "\n" : "\r";
  for (let [start, number] = [0, 1]; start < text.length; number++) {
    const found = text.indexOf(ending, start);
    const end = found < 0 ? text.length : found;
    const line = text.slice(start, end).trim();
    if (line !== "" && !accepts(line)) throw new Error(`line ${number} is malformed`);
    start = end + 1;
  }
}

function parseLcov(text: string): NumbersByFile {
  const files = new NumbersByFile();
  let record: number[] | undefined;
  readLines(text, (line) => {
    if (line.startsWith("DA:")) {
      const match = /^DA:(\d+),(-?[\d.e+]+)(?:,|$)/.exec(line);
      const count = Number(match?.[2]);
      if (!record || !Number.isFinite(count)) return false;
      record.push(Number(match![1]), Math.max(count, 0));
    } else if (line.startsWith("SF:")) record = files.of(line.slice(3).trim());
    else if (line.startsWith("end_of_record")) record = undefined;
    return true;
  });
  if (record) throw new Error("it ends in the middle of a record");
  return files;
}

/** `coverage-final.json`: for each file, `statementMap` has the place of each statement, and `s` its count. */
function parseIstanbul(text: string): NumbersByFile {
  let report: unknown;
  try {
    report = JSON.parse(text);
  } catch {
    throw new Error("it is cut short, or is not well-formed JSON");
  }
  const files = new NumbersByFile();
  for (const [key, entry] of Object.entries(tableAt(report))) {
    // Some versions wrap each file in `data`.
    const file = valueAt(entry, "data") ?? entry;
    const statements = valueAt(file, "statementMap");
    if (!isTable(statements))
      throw new Error("it is JSON, but has no statements as Istanbul's coverage-final.json does");
    const path = textAt(file, "path") ?? key;
    for (const [id, place] of Object.entries(statements)) {
      // Counts that were converted from V8's can be negative.
      addLine(files, path, Number(valueAt(place, "start", "line")), Math.max(Number(valueAt(file, "s", id)), 0));
    }
  }
  return files;
}

const LONGEST_BLOCK = 100_000;
/** The first line and column, the last line and column, and the count. */
const BLOCK_NUMBERS = 5;

function parseGoProfile(text: string): NumbersByFile {
  const files = new NumbersByFile();
  readLines(text, (line) => {
    if (line.startsWith("mode:")) return true;
    const match = /^(.+):(\d{1,9})\.(\d+),(\d{1,9})\.(\d+) \d+ (\d+)$/.exec(line);
    if (!match || Number(match[4]) - Number(match[2]) > LONGEST_BLOCK) return false;
    files.of(match[1]!).push(...match.slice(2).map(Number));
    return true;
  });
  return files;
}

function hitsOfBlocks(numbers: readonly number[]): LineHits {
  // With -coverpkg, a block is listed once for each test binary.
  const totals = new Map<string, number>();
  const hits: LineHits = new Map();
  for (let at = 0; at < numbers.length; at += BLOCK_NUMBERS) {
    const place = numbers.slice(at, at + 4).join();
    const total = (totals.get(place) ?? 0) + numbers[at + 4]!;
    totals.set(place, total);
    for (let line = numbers[at]!; line <= numbers[at + 2]!; line++)
      hits.set(line, Math.max(hits.get(line) ?? 0, total));
  }
  return hits;
}
