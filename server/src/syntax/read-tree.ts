// Copies a tree out of tree-sitter's memory. A cursor would cost as much again as the parse; reading the structs
// directly costs a tenth. The offsets are those of subtree.h and parser.h on wasm32 in the pinned web-tree-sitter,
// and a test compares the result with the cursor's for every grammar.
import type { Language, Tree } from "web-tree-sitter";
import { ERROR, MAX_NESTING, SyntaxNode, type SyntaxTree } from "./tree";

const ERROR_SYMBOL = 0xffff;
const SUBTREE_BYTES = 8;

// prettier-ignore
const enum Heap { Padding = 4, Size = 16, ChildCount = 36, Symbol = 40, Flags = 44, Production = 66 }
// prettier-ignore
const enum HeapFlag { Visible = 1, Extra = 4, Missing = 512 }
// prettier-ignore
const enum InlineFlag { Inline = 1, Visible = 2, Extra = 8, Missing = 32 }
// prettier-ignore
const enum Grammar { AliasLength = 36, FieldSlices = 64, FieldEntries = 68, Aliases = 84 }

/** One subtree whose children are being read. A hidden one hands its children to the visible node above it. */
interface Frame {
  next: number;
  end: number;
  offset: number;
  /** Counts the children that are not comments: aliases and fields go by it. */
  position: number;
  production: number;
  parent: SyntaxNode;
  inheritedField: string;
  depth: number;
}

export class TreeReader {
  private readonly types: string[] = [];
  private readonly named: boolean[] = [];

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly language: Language,
  ) {
    for (let symbol = 0; symbol < language.nodeTypeCount; symbol++) {
      // As a property key the string is interned, which makes comparing it with a literal a pointer comparison.
      this.types.push(Object.keys({ [language.nodeTypeForId(symbol) ?? ""]: 0 })[0]!);
      this.named.push(language.nodeTypeIsNamed(symbol));
    }
    this.fields = language.fields.map((field) => Object.keys({ [field ?? ""]: 0 })[0]!);
  }

  private readonly fields: string[];

  /** `source` is what the nodes' text is taken from: it may differ from the parsed text where that was masked. */
  read(tree: Tree, source: string): SyntaxTree {
    const { buffer } = this.memory;
    const [bytes, halves, words] = [new Uint8Array(buffer), new Uint16Array(buffer), new Uint32Array(buffer)];
    const grammar = (this.language as unknown as [number])[0];
    const aliasLength = halves[(grammar + Grammar.AliasLength) >> 1]!;
    const aliases = words[(grammar + Grammar.Aliases) >> 2]! >> 1;
    const slices = words[(grammar + Grammar.FieldSlices) >> 2]! >> 1;
    const entries = words[(grammar + Grammar.FieldEntries) >> 2]!;
    const comments: SyntaxNode[] = [];
    const errors: SyntaxNode[] = [];
    const holder = new SyntaxNode("", false, "", 0, source.length, undefined, source);
    holder.children = [];
    const rootAt = tree.rootNode.id;
    const stack: Frame[] = [];
    // prettier-ignore
    let frame: Frame | undefined = {
      next: rootAt, end: rootAt + SUBTREE_BYTES, offset: 0, position: 0, production: 0, parent: holder, inheritedField: "", depth: 0,
    };

    while (frame) {
      const at: number = frame.next;
      if (at === frame.end) {
        frame = stack.pop();
        continue;
      }
      frame.next += SUBTREE_BYTES;
      const first = bytes[at]!;
      const inline = (first & InlineFlag.Inline) !== 0;
      const heap: number = inline ? 0 : words[at >> 2]!;
      const flags = inline ? first : halves[(heap + Heap.Flags) >> 1]!;
      const extra = (flags & (inline ? InlineFlag.Extra : HeapFlag.Extra)) !== 0;
      const childCount: number = inline ? 0 : words[(heap + Heap.ChildCount) >> 2]!;
      let visible = (flags & (inline ? InlineFlag.Visible : HeapFlag.Visible)) !== 0;
      let symbol = inline ? bytes[at + 1]! : halves[(heap + Heap.Symbol) >> 1]!;
      const before: number = frame.offset;
      const start = before + (inline ? bytes[at + 6]! : words[(heap + Heap.Padding) >> 2]!);
      const end = (frame.offset = start + (inline ? bytes[at + 7]! : words[(heap + Heap.Size) >> 2]!));

      let field = "";
      if (!extra) {
        const position = frame.position++;
        field = frame.inheritedField;
        if (frame.production !== 0) {
          const alias = aliases === 0 ? 0 : halves[aliases + frame.production * aliasLength + position]!;
          if (alias !== 0) {
            symbol = alias;
            visible = true;
          }
          const slice = slices + frame.production * 2;
          let entry = entries + halves[slice]! * 4;
          for (let left = slices === 0 ? 0 : halves[slice + 1]!; left > 0; left--, entry += 4) {
            if (bytes[entry + 2] !== position || bytes[entry + 3] !== 0) continue;
            field = this.fields[halves[entry >> 1]!]!;
            break;
          }
        }
      }

      let parent: SyntaxNode = frame.parent;
      const missing = (flags & (inline ? InlineFlag.Missing : HeapFlag.Missing)) !== 0;
      if (missing) errors.push(new SyntaxNode(ERROR, true, "", start >> 1, end >> 1, parent, source));
      if (visible) {
        const tooDeep = frame.depth >= MAX_NESTING && childCount > 0;
        const broken = symbol === ERROR_SYMBOL || tooDeep;
        const type = broken ? ERROR : this.types[symbol]!;
        const above = parent === holder ? undefined : parent;
        const node = new SyntaxNode(type, broken || this.named[symbol]!, field, start >> 1, end >> 1, above, source);
        if (broken) errors.push(node);
        (extra && type.includes("comment") ? comments : parent.children).push(node);
        if (tooDeep) continue;
        if (childCount > 0) node.children = [];
        parent = node;
      }
      if (childCount === 0) continue;
      stack.push(frame);
      frame = {
        next: heap - childCount * SUBTREE_BYTES,
        end: heap,
        offset: before,
        position: 0,
        production: halves[(heap + Heap.Production) >> 1]!,
        parent,
        inheritedField: visible ? "" : field,
        depth: frame.depth + (visible ? 1 : 0),
      };
    }
    return { root: holder.children[0] ?? holder, comments, errors };
  }
}
