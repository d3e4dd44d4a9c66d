// The tree-sitter parsers of this thread. A grammar is loaded when a file first needs it.
import { TreeReader } from "./read-tree";
import { Runtime } from "./runtime";
import { withinTime } from "./time-limit";
import type { SyntaxTree } from "./tree";

const MAX_PARSE_MILLISECONDS = 3000;

/** Parses `text`. The nodes take their text from `source`, which must be as long. */
export type Parse = (text: string, source?: string) => SyntaxTree;

/** The runtime copies whatever the callback returns, so a whole file at a time would be copied over and over. */
const CHUNK = 4096;

let runtime: Runtime | undefined;
let started: Runtime | undefined;
const parsers = new Map<string, Parse>();

/** `work` may call `parserFor`. Whatever it does to the runtime, the next work gets a sound one. */
export async function withParsers<T>(work: () => T): Promise<T> {
  for (;;) {
    if (!runtime || runtime.isSpent) {
      runtime = new Runtime();
      started = undefined;
      parsers.clear();
    }
    const awaited = runtime;
    await awaited.started;
    if (awaited.isSpent) continue;
    started = awaited;
    return work();
  }
}

/** Whether `parserFor` may be called at once, by code that cannot wait. */
export const areParsersReady = (): boolean => started !== undefined && !started.isSpent;

function loadParser(own: Runtime, grammar: string): Parse {
  const parser = own.parserFor(grammar);
  const reader = new TreeReader(own.memory, parser.language!);
  const parse = (text: string, source: string): SyntaxTree => {
    const tree = withinTime(MAX_PARSE_MILLISECONDS, () => parser.parse((index) => text.slice(index, index + CHUNK))!);
    const copy = reader.read(tree, source);
    tree.delete();
    return copy;
  };
  return (text, source = text) => own.use(() => parse(text, source));
}

export function parserFor(grammar: string): Parse {
  let parser = parsers.get(grammar);
  if (!parser) parsers.set(grammar, (parser = loadParser(runtime!, grammar)));
  return parser;
}
