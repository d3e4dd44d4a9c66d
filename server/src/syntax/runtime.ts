// One instance of tree-sitter. All its grammars share one memory, which never shrinks and which a parse that fails
// leaves in an unknown state, so an instance is replaced rather than repaired.
import type * as TreeSitter from "web-tree-sitter";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { builtFile } from "../base/built-file";

const PAGE_BYTES = 1 << 16;
const INITIAL_BYTES = 32 << 20;
const MAX_BYTES = 384 << 20;
const MAX_KEPT_BYTES = 128 << 20;

/** The library holds its instance in a variable of its own, so each needs a new copy of the library. */
function loadLibrary(): typeof TreeSitter {
  const load = createRequire(builtFile("tree-sitter.js"));
  const file = load.resolve("./tree-sitter.js");
  const library = load(file) as typeof TreeSitter;
  delete load.cache[file];
  return library;
}

export class Runtime {
  readonly memory = new WebAssembly.Memory({ initial: INITIAL_BYTES / PAGE_BYTES, maximum: MAX_BYTES / PAGE_BYTES });
  private readonly library = loadLibrary();
  /** What it would print, it throws as well. */
  readonly started = this.library.Parser.init({ wasmMemory: this.memory, locateFile: builtFile, printErr: () => {} });
  private isSound = true;

  get isSpent(): boolean {
    return !this.isSound || this.memory.buffer.byteLength > MAX_KEPT_BYTES;
  }

  parserFor(grammar: string): TreeSitter.Parser {
    const { Language, Parser } = this.library;
    const compiled = new WebAssembly.Module(readFileSync(builtFile(`tree-sitter-${grammar}.wasm`)));
    return this.use(() => new Parser().setLanguage(Language.loadSync(compiled)));
  }

  /** Unless `work` returns, this instance is spent. */
  use<T>(work: () => T): T {
    this.isSound = false;
    const result = work();
    this.isSound = true;
    return result;
  }
}
