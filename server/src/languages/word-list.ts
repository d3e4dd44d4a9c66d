// Long lists of names are written as text, with white space between them.

const wordsOf = (names: string): string[] => names.trim().split(/\s+/);

/** A line of a prelude for each name. */
export const each = (names: string, declare: (name: string) => string): string =>
  wordsOf(names).map(declare).join("\n");

/** The set is made on first use, since every language's rules load at start. */
export function isOneOf(names: string): (name: string) => boolean {
  let set: Set<string> | undefined;
  return (name) => (set ??= new Set(wordsOf(names))).has(name);
}
