// What is selected, run and reported on: a whole file, or a suite or a case in it.

export interface TestItem {
  readonly kind: "file" | "suite" | "case";
  readonly file: string;
  /** As written, outermost first. Empty for a file. */
  readonly titles: readonly string[];
  readonly line: number;
}

export const wholeFile = (file: string): TestItem => ({ kind: "file", file, titles: [], line: 1 });

/** Each once, in the order of the items. */
export const filesOf = (items: readonly TestItem[]): string[] => [...new Set(items.map(({ file }) => file))];
