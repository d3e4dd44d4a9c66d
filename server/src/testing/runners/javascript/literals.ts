// Reads the literal parts of a JavaScript or TypeScript configuration file without running it.
import { isTable } from "../../../base/data";

/** Stands for a value that only running the file would tell. It keeps the strings that the expression mentions. */
export class Computed {
  constructor(readonly strings: readonly string[] = []) {}
}

/** The key under which an object has a Computed value when it may have members that cannot be seen. */
export const SPREAD = "...";

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`|(?<=[(,=:[]\s*)\/(?:[^/\\\n[]|\\.|\[[^\]\n]*\])+\/\w*|\.\.\.|=>|[\w$]+|\S/g;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const STATEMENT = /^(const|let|var|export|import|function|module|if)$/;
/** These give back the configuration that they are given. */
const IDENTITY = /^(defineConfig|defineProject|freeze)$/;

/** The file's default export, with Computed wherever it is not a literal. */
export function exportedValue(source: string): unknown {
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const exported = [
    ["export", "default"],
    ["module", ".", "exports", "="],
  ].map((words) => indexAfter(tokens, words));
  const start = exported.find((index) => index !== undefined);
  return start === undefined ? new Computed(stringsIn(tokens)) : evaluate(expressionAt(tokens, start), tokens, 0);
}

/** A member of an object, which is Computed when the object is, or when a spread might supply it. */
export function memberOf(value: unknown, key: string): unknown {
  if (value instanceof Computed) return value;
  return isTable(value) ? (Object.hasOwn(value, key) ? value[key] : value[SPREAD]) : undefined;
}

export function isLiteral(value: unknown): boolean {
  if (value instanceof Computed) return false;
  return typeof value !== "object" || value === null || Object.values(value).every(isLiteral);
}

/** Every string that a value is, holds or mentions. */
export function stringsOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsOf) : [];
}

function indexAfter(tokens: readonly string[], words: readonly string[]): number | undefined {
  const index = tokens.findIndex((_, start) => words.every((word, offset) => tokens[start + offset] === word));
  return index < 0 ? undefined : index + words.length;
}

/** The index after the token at `start`, or after the bracket that it opens. */
function skip(tokens: readonly string[], start: number): number {
  let [index, depth] = [start, 0];
  do {
    const token = tokens[index++]!;
    depth += Object.hasOwn(CLOSERS, token) ? 1 : ")]}".includes(token) ? -1 : 0;
  } while (depth > 0 && index < tokens.length);
  return index;
}

function expressionAt(tokens: readonly string[], start: number): string[] {
  let end = start;
  const isEnd = (token: string): boolean => ",;)]}".includes(token) || (end > start && STATEMENT.test(token));
  while (end < tokens.length && !isEnd(tokens[end]!)) end = skip(tokens, end);
  return tokens.slice(start, end);
}

/** What stands between the commas inside a pair of brackets. */
function itemsOf(bracketed: readonly string[]): string[][] {
  const items: string[][] = [[]];
  for (let index = 1; index < bracketed.length - 1;) {
    const next = skip(bracketed, index);
    if (bracketed[index] === ",") items.push([]);
    else items.at(-1)!.push(...bracketed.slice(index, next));
    index = next;
  }
  return items.filter((item) => item.length > 0);
}

function stringOf(token: string): string | undefined {
  if (!/^["'`]./s.test(token) || (token.startsWith("`") && token.includes("${"))) return undefined;
  return token.slice(1, -1).replace(/\\(.)/gs, "$1");
}

function stringsIn(tokens: readonly string[]): string[] {
  // In `${root}/setup.ts`, the end is still a path.
  return tokens.flatMap((token) => stringOf(token) ?? /\}\/([^}]*)`$/.exec(token)?.[1] ?? []);
}

function evaluate(tokens: readonly string[], file: readonly string[], depth: number): unknown {
  const [first = "", second] = tokens;
  const computed = (): Computed => new Computed(stringsIn(tokens));
  const inner = (part: readonly string[]): unknown => evaluate(part, file, depth + 1);
  // Constants may refer to each other in a circle.
  if (tokens.length === 0 || depth > 20) return computed();
  const end = skip(tokens, 0);
  if (first === "async") return inner(tokens.slice(1));
  if (tokens[end] === "=>") return tokens[end + 1] === "{" ? computed() : inner(tokens.slice(end + 1));
  if (IDENTITY.test(first) && second === "(" && skip(tokens, 1) === tokens.length) return inner(tokens.slice(1));
  if (end < tokens.length && tokens[end] !== "as" && tokens[end] !== "satisfies") return computed();

  const items = (): string[][] => itemsOf(tokens.slice(0, end));
  if (first === "(") return inner(items()[0] ?? []);
  if (first === "[") return items().flatMap((item) => (item[0] === "..." ? inner(item.slice(1)) : [inner(item)]));
  if (first === "{") return objectOf(items(), inner);
  if (/^(true|false|null|0|[1-9]\d*)$/.test(first)) return JSON.parse(first);
  return stringOf(first) ?? constantNamed(first, file, inner) ?? computed();
}

function objectOf(items: readonly string[][], inner: (part: readonly string[]) => unknown): Record<string, unknown> {
  const members = new Map<string, unknown>();
  for (const [first = "", ...rest] of items) {
    if (first !== "..." && first !== "[") {
      members.set(
        stringOf(first) ?? first,
        rest.length === 0 ? inner([first]) : rest[0] === ":" ? inner(rest.slice(1)) : new Computed(),
      );
      continue;
    }
    const spread = first === "..." ? inner(rest) : new Computed();
    if (isTable(spread) && !(spread instanceof Computed) && !(SPREAD in spread)) {
      for (const [key, value] of Object.entries(spread)) members.set(key, value);
    } else {
      // It may replace any member before it.
      for (const [key, value] of members) members.set(key, new Computed(stringsOf(value)));
      members.set(SPREAD, new Computed(stringsOf(spread)));
    }
  }
  return Object.fromEntries(members);
}

function constantNamed(name: string, file: readonly string[], inner: (part: readonly string[]) => unknown): unknown {
  const declared = indexAfter(file, ["const", name]);
  if (declared === undefined) return undefined;
  const value = inner(expressionAt(file, file.indexOf("=", declared) + 1));
  // Code that reaches into the constant may also change it.
  const isTouched = indexAfter(file, [name, "."]) !== undefined || indexAfter(file, [name, "["]) !== undefined;
  return isTouched ? new Computed(stringsIn(file)) : value;
}
