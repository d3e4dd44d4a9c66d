// A text for people, before it is laid out for a terminal or as Markdown.

/** A string is prose; `name` is a path, identifier or command from the repository, and is never broken or styled. */
export type Phrase = string | { name: string };

export interface Paragraph {
  phrases: Phrase[];
  alarming?: boolean;
}

export interface Listing {
  columns: string[];
  rows: Phrase[][];
}

export interface Section {
  title: string;
  blocks: (Paragraph | Listing)[];
  alarming?: boolean;
  /** Detail that Markdown hides until it is asked for. */
  folded?: boolean;
}

export interface Document {
  title: string;
  summary: Paragraph[];
  sections: Section[];
}

export const name = (text: string): Phrase => ({ name: text });
export const place = ({ file, line }: { file: string; line: number }): Phrase => name(`${file}:${line}`);
export const say = (...phrases: Phrase[]): Paragraph => ({ phrases });
export const warn = (...phrases: Phrase[]): Paragraph => ({ phrases, alarming: true });

const MOST_NAMES = 8;

/** A labelled list of names in one paragraph; nothing for an empty list. */
export function mention(label: string, names: readonly string[]): Paragraph[] {
  if (names.length === 0) return [];
  const shown = names.slice(0, MOST_NAMES).flatMap((text, index) => [index === 0 ? ": " : ", ", name(text)]);
  return [say(label, ...shown, names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "")];
}

/** The first `most` rows, and a line that counts the rest; nothing without rows. */
export function list(columns: string[], rows: Phrase[][], most: number): Section["blocks"] {
  const blocks: Section["blocks"] = rows.length > 0 && most > 0 ? [{ columns, rows: rows.slice(0, most) }] : [];
  if (rows.length > most) blocks.push(say(`… and ${rows.length - most} more; `, name("--format json"), " lists all."));
  return blocks;
}
