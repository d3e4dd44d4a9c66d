// What every format of coverage is read into.
// A report may hold millions of lines, of which a change concerns few, so they stay flat numbers until asked for.

export type LineHits = Map<number, number>;

export interface CoverageReport {
  /** By the path as the report writes it. */
  files: Map<string, () => LineHits>;
  /** Folders that those paths may be relative to. */
  sources: string[];
  /** Its paths are a package's folders and a file's name, below a folder of sources that it does not name. */
  isByPackage?: boolean;
}

export function addHits(hits: LineHits, line: number, count: number): void {
  hits.set(line, (hits.get(line) ?? 0) + count);
}

/** A slice of the report would keep all of it in memory. */
export function detached(slice: string): string {
  return Buffer.from(slice).toString();
}

export class NumbersByFile {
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
export function hitsOfLines(numbers: readonly number[]): LineHits {
  const hits: LineHits = new Map();
  for (let at = 0; at < numbers.length; at += 2) addHits(hits, numbers[at]!, numbers[at + 1]!);
  return hits;
}

/** Likewise, where each of a line's statements has a pair: the line ran as often as the one that ran most. */
export function hitsOfStatements(numbers: readonly number[]): LineHits {
  const hits: LineHits = new Map();
  for (let at = 0; at < numbers.length; at += 2)
    hits.set(numbers[at]!, Math.max(hits.get(numbers[at]!) ?? 0, numbers[at + 1]!));
  return hits;
}

export function addLine(files: NumbersByFile, path: string, line: number, count: number): void {
  if (!(Number.isInteger(line) && line >= 0 && count >= 0)) throw new Error(`a line of ${path} is malformed`);
  files.of(path).push(line, count);
}
