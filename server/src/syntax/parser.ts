// The tree-sitter parsers of this thread. A grammar is loaded when a file first needs it.
import { type Context, createContext, Script } from "node:vm";
import { Language, Parser, type Tree } from "web-tree-sitter";
import { builtFile } from "./built-file";
import { TreeReader } from "./read-tree";
import type { SyntaxTree } from "./tree";

export const MAX_PARSE_MILLISECONDS = 3000;

export class ParseTimeout extends Error {}

/** Parses `text`. The nodes take their text from `source`, which must be as long. */
export type Parse = (text: string, source?: string) => SyntaxTree;

const PAGES_OF_32_MB = 512;
const PAGES_OF_2_GB = 32768;
/** The runtime copies whatever the callback returns, so a whole file at a time would be copied over and over. */
const CHUNK = 4096;
const REPORTS_PER_CHECK = 16;

let runtime: Promise<WebAssembly.Memory> | undefined;
const parsers = new Map<string, Promise<Parse>>();

async function startRuntime(): Promise<WebAssembly.Memory> {
  const wasmMemory = new WebAssembly.Memory({ initial: PAGES_OF_32_MB, maximum: PAGES_OF_2_GB });
  await Parser.init({ wasmMemory, locateFile: builtFile });
  return wasmMemory;
}

const GRACE_MILLISECONDS = 1000;
let watched: { script: Script; scope: Context } | undefined;

/** A grammar's own scanner can loop without ever reporting progress, and only V8 can end that. Null if it did. */
function withinTime(parse: () => Tree | null): Tree | null {
  watched ??= { script: new Script("parse()"), scope: createContext({}) };
  watched.scope.parse = parse;
  try {
    return watched.script.runInContext(watched.scope, {
      timeout: MAX_PARSE_MILLISECONDS + GRACE_MILLISECONDS,
    }) as Tree | null;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return null;
    throw error;
  }
}

async function loadParser(grammar: string): Promise<Parse> {
  const memory = await (runtime ??= startRuntime());
  const language = await Language.load(builtFile(`tree-sitter-${grammar}.wasm`));
  const parser = new Parser().setLanguage(language);
  const reader = new TreeReader(memory, language);
  return (text, source = text) => {
    const deadline = performance.now() + MAX_PARSE_MILLISECONDS;
    let reports = 0;
    const progressCallback = (): boolean => ++reports % REPORTS_PER_CHECK === 0 && performance.now() > deadline;
    const tree = withinTime(() =>
      parser.parse((index) => text.slice(index, index + CHUNK), null, { progressCallback }),
    );
    if (!tree) {
      parser.reset(); // Otherwise the next parse would resume this one.
      throw new ParseTimeout();
    }
    try {
      return reader.read(tree, source);
    } finally {
      tree.delete();
    }
  };
}

let lastLoad: Promise<unknown> = Promise.resolve();

export function parserFor(grammar: string): Promise<Parse> {
  let parser = parsers.get(grammar);
  if (!parser) {
    // Grammars are linked into one shared memory, so they load one at a time.
    parser = lastLoad.then(() => loadParser(grammar));
    lastLoad = parser.catch(() => undefined);
    parsers.set(grammar, parser);
  }
  return parser;
}
