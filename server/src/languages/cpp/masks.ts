// Macros are not expanded, so what only parses after expansion is blanked. Every offset stays as it was.
import type { Parse } from "../../syntax/parser";
import type { SyntaxNode, SyntaxTree } from "../../syntax/tree";
import { blank } from "../blank";

const MACRO = String.raw`(?:_*[A-Z][A-Z\d_]{2,}|__[a-z_]+)\b`;
const ARGUMENTS = String.raw`\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`;
const pattern = (source: string): RegExp => new RegExp(source, "gm");

/** Each has one group, at its end, which is blanked. These would parse, but as something else. */
const MISLEADING = [
  // class API Name {
  pattern(String.raw`\b(?:class|struct) +(${MACRO}(?:${ARGUMENTS})?)(?= +(?!final\b)\w+\s*(?:final\b|:|\{))`),
  // LIBRARY_BEGIN_NAMESPACE
  pattern(String.raw`^([A-Z_]*(?:BEGIN|END)_[A-Z_]+|[A-Z_]+_(?:BEGIN|END))(?=[ \t]*\r?$)`),
];
const ANNOTATIONS = [
  // new Type*[count], which the grammar lacks
  pattern(String.raw`\bnew +[\w:]+ *(\*+)(?= *\[)`),
  // void name(this Self& self)
  pattern(String.raw`\(\s*(this)(?= +[A-Za-z_])`),
  // pack...[0] and auto [first, ...rest]
  pattern(String.raw`\w(\.\.\.\[\w+\])`),
  pattern(String.raw`[[,] *(\.\.\.)(?= *\w+ *[\],][\w, \]]*[=:])`),
  pattern(String.raw`\b(template)(?= +for *\()`),
  // int (CALL *name)(
  pattern(String.raw`\((${MACRO})(?= *\* *\w*\) *\()`),
  // (ATTRIBUTE const Type
  pattern(String.raw`[(,]\s*(${MACRO})(?= +const +\w+[ *&]+[\w)])`),
  // MOCK_METHOD(int, name, (int)); and LIBRARY_PRAGMA(any words)
  pattern(String.raw`^[ \t]*(MOCK_METHOD${ARGUMENTS}[ \t]*;|\w*(?:PRAGMA|WARNING|DIAGNOSTIC)\w*${ARGUMENTS})`),
  // template <class T, ENABLE_IF(condition)>
  pattern(String.raw`(,\s*\w*(?:ENABLE_IF|REQUIRES)\w*${ARGUMENTS})(?=\s*>)`),
  // CONSTEXPR constructor( and if CONSTEXPR (
  pattern(String.raw`\b([A-Z\d_]+_(?:CONSTEXPR\d*|CONSTEVAL|INLINE|NODISCARD))(?=\s)`),
  // EXPECT_THROW(throw error, type)
  pattern(String.raw`[A-Z]\((throw)\b`),
  // "%" PRIu64
  pattern(String.raw`" *(PRI[a-zX]\w+)`),
  // API int name(
  pattern(
    String.raw`^[ \t]*(?:(?:static|extern|inline|virtual|friend) +)*((?:${MACRO}\s+)+)(?=~|(?!const\s+\w+\s*[=;,)])[A-Za-z_][\w:]*(?:<[^;(){}]*>)?[\s*&]+[A-Za-z_])`,
  ),
  // int CALL name(
  pattern(String.raw`^[ \t]*(?:static +)?(?:void|int|long|char|bool|\w+_t)[ *]+(${MACRO})(?= +\*?\w+ *\()`),
  // void name() REQUIRES(lock); and int field GUARDED_BY(lock);
  pattern(
    String.raw`^[ \t]*(?!(?:return|else|if|for|while|case|do|throw|new|delete)\b)[\w~][^\n#=;{}"]*?(?:\)(?: const)?(?: override)?|[\w>*&] +[a-z]\w*(?:\[[\w:]*\])?)\s+(${MACRO}(?:${ARGUMENTS})?)(?=\s*[;{=:])`,
  ),
];
/** `API(type) name(`, where the macro wraps the result type. */
const WRAPPED_TYPE = pattern(String.raw`^(${MACRO}\()([\w *]+)\)(?= *\w+ *\()`);
/** The grammar ends a macro at a comment inside it. */
const LONG_MACRO = /^[ \t]*#[ \t]*define\b(.*\\\r?\n)+.*/gm;
const CONDITIONAL = /^[ \t]*#[ \t]*(if|ifn?def|elif|else|endif)\b(.*\\\r?\n)*.*$/gm;
const IF_CONSTEVAL = /(?<=\bif +)!? *consteval\b/g;
const KEYWORDS_THAT_C_LACKS =
  /\b(new|delete|class|this|template|namespace|private|public|operator|try|catch|throw|using|typename|virtual|friend|explicit)\b/g;

const without = (patterns: readonly RegExp[], text: string): string =>
  patterns.reduce(
    (rest, each) => rest.replaceAll(each, (all, part: string) => all.slice(0, -part.length) + blank(part)),
    text,
  );

/** A macro may end a statement itself, or head a block like `SECTION("name") {`. */
function isAfterMacro({ start, end, source, parent }: SyntaxNode): boolean {
  if (start !== end || source[start - 1] !== ")") return false;
  const statement = parent?.text ?? "";
  return /^\s*\{/.test(source.slice(start, start + 80)) || /^\s*[A-Z][A-Z\d_]+\s*\(/.test(statement);
}

export interface Reading {
  tree: SyntaxTree;
  /** Where each distinct piece of text that is not in the tree first occurs. */
  hidden: Map<string, number>;
}

function hiddenBy(masked: string, source: string): Map<string, number> {
  const hidden = new Map<string, number>();
  if (masked === source) return hidden;
  for (const { 0: gap, index } of masked.matchAll(/\s{2,}/g)) {
    const written = source.slice(index, index + gap.length);
    if (written === gap) continue;
    const piece = written.replaceAll(/\/\*[^]*?\*\/|\/\/.*|\s/g, "");
    if (piece && !hidden.has(piece)) hidden.set(piece, index + written.search(/\S/));
  }
  return hidden;
}

/** Tries bolder masks for as long as parts do not parse, and keeps the best result. */
export function read(parse: Parse, source: string, isC: boolean): Reading {
  const attempt = (text: string): SyntaxTree => {
    const tree = parse(text, source);
    return { ...tree, errors: tree.errors.filter((error) => !isAfterMacro(error)) };
  };
  const damage = ({ errors }: SyntaxTree): number => errors.reduce((sum, { start, end }) => sum + 20 + end - start, 0);
  let text = without(
    MISLEADING,
    isC ? source.replaceAll(KEYWORDS_THAT_C_LACKS, (word) => `z${word.slice(1)}`) : source,
  );
  text = text.replaceAll(WRAPPED_TYPE, (_, head: string, type: string) => `${blank(head)}${type} `);
  text = text.replaceAll(LONG_MACRO, (macro) => macro.replaceAll(/\/\*.*?\*\//g, blank));
  let tree = attempt(text);
  const improves = (masked: string): boolean => {
    const other = masked === text ? tree : attempt(masked);
    if (damage(other) >= damage(tree)) return false;
    [tree, text] = [other, masked];
    return true;
  };
  if (tree.errors.length > 0) improves(text.replaceAll(IF_CONSTEVAL, (test) => `(${"1".repeat(test.length - 2)})`));
  if (tree.errors.length > 0) improves(without(ANNOTATIONS, text));
  if (tree.errors.length > 0) improves(text.replaceAll(CONDITIONAL, blank));
  return { tree, hidden: hiddenBy(text, source) };
}
