// Parsers of coverage reports. Each throws on a damaged report: half of one would call tested code untested.
// A report may hold millions of lines, of which a change concerns few, so they stay flat numbers until asked for.
import type * as Sax from "sax";

export type LineHits = Map<number, number>;

export interface CoverageReport {
  /** By the path as the report writes it. */
  files: Map<string, () => LineHits>;
  /** Folders that those paths may be relative to. */
  sources: string[];
}

export function parseCoverage(content: string): CoverageReport {
  const start = content.trimStart();
  if (start.startsWith("<")) return parseCobertura(start);
  if (start.startsWith("mode:")) return { files: parseGoProfile(content).foldedBy(hitsOfBlocks), sources: [] };
  if (/^(TN|SF):/m.test(start)) return { files: parseLcov(content).foldedBy(hitsOfLines), sources: [] };
  throw new Error(start === "" ? "it is empty" : "it is not LCOV, Cobertura XML or a Go cover profile");
}

export function addHits(hits: LineHits, line: number, count: number): void {
  hits.set(line, (hits.get(line) ?? 0) + count);
}

/** A slice of the report would keep all of it in memory. */
function detached(slice: string): string {
  return Buffer.from(slice).toString();
}

class NumbersByFile {
  private readonly lists = new Map<string, number[]>();

  of(path: string): number[] {
    let list = this.lists.get(path);
    if (!list) this.lists.set(detached(path), (list = []));
    return list;
  }

  foldedBy(fold: (numbers: readonly number[]) => LineHits): CoverageReport["files"] {
    return new Map([...this.lists].map(([path, numbers]) => [path, () => fold(numbers)]));
  }
}

/** From pairs of a line and a count. */
function hitsOfLines(numbers: readonly number[]): LineHits {
  const hits: LineHits = new Map();
  for (let at = 0; at < numbers.length; at += 2) addHits(hits, numbers[at]!, numbers[at + 1]!);
  return hits;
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

/** Read as a stream of tags, since a tree of a large report would take many times its size. */
function parseCobertura(text: string): CoverageReport {
  // Loaded on demand: most repositories have no such report.
  const parser = (require("sax") as typeof Sax).parser(true);
  const files = new NumbersByFile();
  const sources: string[] = [];
  const open: string[] = [];
  let hasPackages = false;
  let path = "";
  parser.onopentag = (tag) => {
    const { name, attributes } = tag as Sax.Tag;
    open.push(name);
    if (name === "packages") hasPackages ||= open.join() === "coverage,packages";
    else if (name === "class" && hasPackages) {
      if (attributes.filename === undefined) throw new Error("a class has no filename");
      path = attributes.filename.trim();
    } else if (name === "line" && hasPackages && open.at(-3) === "class") {
      // Not the lines under <methods>, which repeat those of their class.
      const [number, count] = [Number(attributes.number || NaN), Number(attributes.hits || NaN)];
      if (!(Number.isInteger(number) && number >= 0 && count >= 0)) throw new Error(`a line of ${path} is malformed`);
      files.of(path).push(number, count);
    }
  };
  parser.onclosetag = () => open.pop();
  parser.ontext = parser.oncdata = (content) => {
    if (open.at(-1) === "source" && content.trim() !== "") sources.push(detached(content.trim()));
  };
  parser.onerror = () => {
    throw new Error("it is cut short, or is not well-formed XML");
  };
  parser.write(text).close();
  if (!hasPackages) throw new Error("it is XML, but not Cobertura's");
  return { files: files.foldedBy(hitsOfLines), sources };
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
