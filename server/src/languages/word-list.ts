/** A test for the words of a text. The set is made on first use, since every language's rules load at start. */
export function isOneOf(words: string): (name: string) => boolean {
  let set: Set<string> | undefined;
  return (name) => (set ??= new Set(words.trim().split(/\s+/))).has(name);
}
