// The tokens of TypeScript and JavaScript. What only the context can tell apart is scanned again on request.
import { END, Keywords, Skimmer } from "../../../syntax/skimmer";

export const NAME = "<name>";
export const PRIVATE_NAME = "<private name>";
export const NUMBER = "<number>";
export const STRING = "<string>";

// prettier-ignore
const RESERVED = new Set([
  "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do", "else", "enum", "export",
  "extends", "false", "finally", "for", "function", "if", "import", "in", "instanceof", "new", "null", "return", "super",
  "switch", "this", "throw", "true", "try", "typeof", "var", "void", "while", "with",
]);
/** Those that are not reserved are keywords in some places, and names in others. */
// prettier-ignore
const KEYWORDS = new Keywords([
  ...RESERVED,
  "abstract", "accessor", "as", "assert", "asserts", "async", "await", "declare", "from", "get", "global", "implements",
  "infer", "interface", "is", "keyof", "let", "module", "namespace", "of", "out", "override", "private", "protected",
  "public", "readonly", "satisfies", "set", "static", "type", "undefined", "unique", "using", "yield",
]);

/** By first character, longest first. A `>` stands alone, since it may end type arguments. */
const PUNCTUATION = Array.from({ length: 128 }, (): string[] => []);
// prettier-ignore
for (const token of [
  "...", "===", "!==", "**=", "<<=", "&&=", "||=", "??=", "=>", "==", "!=", "<=", "<<", "++", "--", "**", "&&", "||", "??", "?.",
  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "{", "}", "(", ")", "[", "]", ";", ",", "<", ">", "+", "-", "*", "/", "%", "&",
  "|", "^", "!", "~", "?", ":", "=", ".", "@", "`",
]) PUNCTUATION[token.charCodeAt(0)]!.push(token);
const GREATER_THAN = [">>>=", ">>>", ">>=", ">>", ">="];

// prettier-ignore
const enum Char { Tab = 9, LineFeed = 10, Return = 13, Space = 32, Quote = 34, Hash = 35, Apostrophe = 39, Star = 42, Dot = 46, Slash = 47 }

const IS_IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w$]/.test(String.fromCharCode(code))));
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

const REST_OF_LINE = /.*/y;
const WIDE_WORD = /[\p{ID_Continue}$]+/uy;
const NUMERAL = /0[box][\da-f_]+n?|(?:\d[\d_]*(?:n|\.[\d_]*)?|\.\d[\d_]*)(?:e[+-]?\d[\d_]*)?/iy;
const QUOTED = /"[^"\\\r\n]*(?:\\(?:\r\n|[^])[^"\\\r\n]*)*"|'[^'\\\r\n]*(?:\\(?:\r\n|[^])[^'\\\r\n]*)*'/y;

export class Scanner extends Skimmer {
  /** A line ends between the previous token and this one. */
  startsLine = false;
  /** It is a name or any keyword. */
  isWord = false;
  /** It may name a variable. */
  isName = false;

  constructor(
    source: string,
    readonly hasTypeArguments: boolean,
    readonly hasJsx: boolean,
  ) {
    super(source);
  }

  protected scan(): void {
    const { source } = this;
    const start = (this.start = this.skipSpace(this.end));
    this.isWord = this.isName = false;
    if (start === source.length) return this.found(END, start);
    const code = source.charCodeAt(start);
    if (isDigit(code) || (code === (Char.Dot as number) && isDigit(this.codeAt(start + 1))))
      return this.found(NUMBER, this.endOf(NUMERAL, start));
    if (code >= 128 || IS_IN_WORD[code]) {
      const end = this.endOfWord(start);
      const keyword = KEYWORDS.at(source, start, end);
      this.isWord = true;
      this.isName = keyword === undefined || !RESERVED.has(keyword);
      return this.found(keyword ?? NAME, end);
    }
    const candidates = PUNCTUATION[code]!;
    for (let index = 0; index < candidates.length; index++) {
      const token = candidates[index]!;
      if (token.length > 1 && !this.continuesAs(token)) continue;
      if (token !== "?." || !isDigit(this.codeAt(start + 2))) return this.found(token, start + token.length);
    }
    if (code === (Char.Hash as number)) {
      const isHashBang = start === 0 && source.startsWith("#!");
      return isHashBang
        ? this.found("#!", this.endOf(REST_OF_LINE, 0))
        : this.found(PRIVATE_NAME, this.endOfWord(start + 1));
    }
    this.found(STRING, this.endOf(QUOTED, start));
  }

  private found(token: string, end: number): void {
    this.token = token;
    this.end = end;
  }

  /** Reading past the end would make V8 discard the optimised code. */
  private codeAt(at: number): number {
    return at < this.source.length ? this.source.charCodeAt(at) : 0;
  }

  private continuesAs(token: string): boolean {
    return this.codeAt(this.start + 1) === token.charCodeAt(1) && this.source.startsWith(token, this.start);
  }

  private endOfWord(start: number): number {
    const { source } = this;
    let at = start;
    for (; at < source.length; at++) {
      const code = source.charCodeAt(at);
      if (code >= 128) return this.endOf(WIDE_WORD, start);
      if (IS_IN_WORD[code] === 0) break;
    }
    return at;
  }

  private skipSpace(from: number): number {
    const { source } = this;
    this.startsLine = false;
    let at = from;
    while (at < source.length) {
      const code: Char = source.charCodeAt(at);
      if (code === Char.Space || code === Char.Tab) {
        at++;
      } else if (code === Char.LineFeed || code === Char.Return) {
        this.startsLine = true;
        at++;
      } else {
        const second: Char = code === Char.Slash ? this.codeAt(at + 1) : code;
        if (code !== Char.Slash || (second !== Char.Slash && second !== Char.Star)) break;
        at = second === Char.Slash ? this.endOf(REST_OF_LINE, at) : this.endOfComment(at);
      }
    }
    return at;
  }

  private endOfComment(start: number): number {
    const end = this.source.indexOf("*/", start + 2);
    if (end < 0) this.refuse();
    this.startsLine ||= this.source.slice(start, end).includes("\n");
    return end + 2;
  }

  /** `pattern` must be sticky. */
  endOf(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    if (!pattern.test(this.source)) this.refuse();
    return pattern.lastIndex;
  }

  /** Where an operator is expected, a `>` takes what follows it. */
  joinGreaterThan(): void {
    const token = GREATER_THAN.find((each) => this.continuesAs(each));
    if (token) this.found(token, this.start + token.length);
  }

  /** Asks about the next token, and stays at this one. */
  peek(test: (scanner: Scanner) => boolean): boolean {
    const { token, start, end, startsLine, isWord, isName } = this;
    this.scan();
    const answer = test(this);
    this.found(token, end);
    this.start = start;
    this.startsLine = startsLine;
    this.isWord = isWord;
    this.isName = isName;
    return answer;
  }

  name(type: string, field = ""): void {
    if (!this.isName) this.refuse();
    this.leaf(type, field);
  }

  word(type: string, field = ""): void {
    if (!this.isWord) this.refuse();
    this.leaf(type, field);
  }

  /** Whether a semicolon stands here, or may be left out. */
  get endsStatement(): boolean {
    return this.startsLine || this.token === ";" || this.token === "}" || this.token === END;
  }

  semicolon(): void {
    if (!this.endsStatement) this.refuse();
    this.eat(";");
  }

  /** Items with commas between them, and perhaps one after them, in brackets. */
  list(type: string, opening: string, item: (scanner: Scanner) => void, closing: string, field = ""): void {
    const { start } = this;
    this.expect(opening);
    while (this.token !== closing) {
      item(this);
      if (!this.eat(",")) break;
    }
    this.expect(closing);
    this.close(type, start, field);
  }
}

export const isNameOnLine = (s: Scanner): boolean => s.isName && !s.startsLine;
