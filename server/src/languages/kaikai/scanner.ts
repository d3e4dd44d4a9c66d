// Kaikai has no published grammar, so this splits a file into tokens, and those into its top-level declarations.
import { ERROR, SyntaxNode, type SyntaxTree } from "../../syntax/tree";

const TOKEN =
  /\s+|(?<attribute>#\[)|(?<comment>#.*)|(?<quote>"""|")|(?<name>[A-Za-z_]\w*)|'(?:\\.[^']*|[^'\n])'|\d[\w.]*\w|~r\/(?:\\.|[^/\n])*\/|->|=>|[^]/uy;
const STARTS_DECLARATION =
  /^(pub|fn|type|const|effect|protocol|impl|test|check|bench|import|use|extern|axiom|unit|kind|theory|#\[)$/;
const MAX_INTERPOLATION_DEPTH = 50;

export const depthChange = ({ type }: SyntaxNode): number =>
  /^(#?\[|[({])$/.test(type) ? 1 : /^[)\]}]$/.test(type) ? -1 : 0;

class Scanner {
  readonly tokens: SyntaxNode[] = [];
  readonly comments: SyntaxNode[] = [];
  readonly errors: SyntaxNode[] = [];
  private at = 0;

  constructor(private readonly text: string) {}

  private node(type: string, named: boolean, start: number): SyntaxNode {
    return new SyntaxNode(type, named, "", start, this.at, undefined, this.text);
  }

  /** To the end of the text, or inside a string to the brace that closes an interpolation. */
  code(nesting: number): void {
    for (let braces = 0; this.at < this.text.length;) {
      const start = (TOKEN.lastIndex = this.at);
      const { 0: text, groups } = TOKEN.exec(this.text)!;
      this.at += text.length;
      braces += text === "{" ? 1 : text === "}" ? -1 : 0;
      if (nesting > 0 && braces < 0) return;
      if (groups!.quote) this.string(text, start, nesting);
      else if (groups!.comment) this.comments.push(this.node("comment", true, start));
      else if (text.trim() !== "")
        this.tokens.push(this.node(groups!.name ? "identifier" : text, groups!.name !== undefined, start));
    }
  }

  private string(quote: string, opening: number, nesting: number): void {
    const { text } = this;
    let start = opening;
    while (this.at < text.length && !text.startsWith(quote, this.at) && (quote.length > 1 || text[this.at] !== "\n")) {
      const interpolates = text.startsWith("#{", this.at) && nesting < MAX_INTERPOLATION_DEPTH;
      this.at = Math.min(this.at + (interpolates || text[this.at] === "\\" ? 2 : 1), text.length);
      if (!interpolates) continue;
      this.tokens.push(this.node("text", true, start));
      this.code(nesting + 1);
      start = this.at;
    }
    if (text.startsWith(quote, this.at)) this.at += quote.length;
    else this.errors.push(this.node(ERROR, true, opening));
    this.tokens.push(this.node("text", true, start));
  }
}

export function group(type: string, tokens: SyntaxNode[], source: string): SyntaxNode {
  const node = new SyntaxNode(type, true, "", tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0, undefined, source);
  node.children = tokens;
  return node;
}

/** The root's children are declarations, and theirs are tokens. A keyword at the left margin always starts a new one. */
export function scan(text: string): SyntaxTree {
  const scanner = new Scanner(text);
  scanner.code(0);
  const { tokens, comments, errors } = scanner;
  const runs: SyntaxNode[][] = [];
  let depth = 0;
  const close = (): void => {
    if (depth !== 0) errors.push(runs.at(-1)![0]!);
    depth = 0;
  };
  for (const token of tokens) {
    const isAtMargin = token.start === 0 || text[token.start - 1] === "\n";
    const followsAttribute = depth === 0 && runs.at(-1)?.[0]!.type === "#[";
    if (runs.length === 0 || followsAttribute || (isAtMargin && STARTS_DECLARATION.test(token.text))) {
      close();
      runs.push([]);
    }
    runs.at(-1)!.push(token);
    depth += depthChange(token);
  }
  close();
  return {
    root: group(
      "file",
      runs.map((run) => group("declaration", run, text)),
      text,
    ),
    comments,
    errors,
  };
}
