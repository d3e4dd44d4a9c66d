// Facts as bytes: the one form in which they leave a worker and lie in the cache. Decoding copies no table.
import { type Definition, Facts, type Notes } from "./facts";

const HEADER_WORDS = 4;
const DEFINITION_WORDS = 17;
const SEPARATOR = "\0";

/** No string in `facts` may hold a NUL. */
export function encodeFacts(facts: Facts): Uint8Array {
  const { definitions, expressions, lists, references } = facts;
  const strings = [...facts.strings];
  const indexes = new Map<string, number>();
  strings.forEach((text, index) => indexes.set(text, index));
  const words = [definitions.length, expressions.length, lists.length, references.length];
  for (const d of definitions) {
    if (!indexes.has(d.name)) indexes.set(d.name, strings.push(d.name) - 1);
    words.push(indexes.get(d.name)!, d.kind, d.flags, d.parent, d.line, d.column, d.length, d.startLine, d.endLine);
    words.push(d.value, d.supertypes, d.parameters, d.typeParameters, d.signatureHash, d.bodyHash, d.shapeHash);
    words.push(d.entry);
  }
  strings.push(JSON.stringify(facts.notes));
  const text = Buffer.from(strings.join(SEPARATOR));
  const wordCount = words.length + expressions.length + lists.length + references.length;
  const bytes = new Uint8Array(wordCount * 4 + text.length);
  const table = new Int32Array(bytes.buffer, 0, wordCount);
  let at = 0;
  for (const part of [words, expressions, lists, references]) {
    table.set(part, at);
    at += part.length;
  }
  bytes.set(text, wordCount * 4);
  return bytes;
}

/** `bytes` must start on a multiple of four. */
export function decodeFacts(bytes: Uint8Array): Facts {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  const expressionsAt = HEADER_WORDS + words[0]! * DEFINITION_WORDS;
  const listsAt = expressionsAt + words[1]!;
  const referencesAt = listsAt + words[2]!;
  const textAt = referencesAt + words[3]!;
  const text = Buffer.from(bytes.buffer, bytes.byteOffset + textAt * 4, bytes.length - textAt * 4).toString();
  const strings = text.split(SEPARATOR);
  const notes = JSON.parse(strings.pop()!) as Notes;
  const definitions: Definition[] = [];
  for (let at = HEADER_WORDS; at < expressionsAt; at += DEFINITION_WORDS) {
    definitions.push({
      name: strings[words[at]!]!,
      kind: words[at + 1]!,
      flags: words[at + 2]!,
      entry: words[at + 16]!,
      parent: words[at + 3]!,
      line: words[at + 4]!,
      column: words[at + 5]!,
      length: words[at + 6]!,
      startLine: words[at + 7]!,
      endLine: words[at + 8]!,
      value: words[at + 9]!,
      supertypes: words[at + 10]!,
      parameters: words[at + 11]!,
      typeParameters: words[at + 12]!,
      signatureHash: words[at + 13]!,
      bodyHash: words[at + 14]!,
      shapeHash: words[at + 15]!,
    });
  }
  const expressions = words.subarray(expressionsAt, listsAt);
  const lists = words.subarray(listsAt, referencesAt);
  return new Facts(definitions, strings, expressions, lists, words.subarray(referencesAt, textAt), notes);
}
