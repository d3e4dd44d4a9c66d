/** Every quick fix only adds text, so none can lose any. A file that does not exist is created. */
export interface Insertion {
  file: string;
  offset: number;
  /** With "\n" line ends. */
  text: string;
}

/** The text of a file of the repository as the user sees it, with "\n" line ends; undefined when there is none. */
export type ReadFile = (file: string) => string | undefined;

/** Adds a block to the end of a file, after an empty line. */
export function appendTo(file: string, before: string, block: string): Insertion {
  const gap = before === "" || /\n\r?\n$/.test(before) ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  return { file, offset: before.length, text: gap + block };
}
