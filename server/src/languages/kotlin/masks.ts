// Rewrites valid Kotlin that the grammar rejects or misreads into text of the same length. Nodes keep the original
// text, so a mask hides nothing unless it makes blanks; tokens.ts puts what is blanked back into the hashes.
import type { Range } from "../../syntax/facts-builder";
import { blank } from "../blank";

/** Line breaks go too, since one may end a statement. */
const spaces = (text: string): string => " ".repeat(text.length);

/** The text with comments and the insides of strings and quoted names blanked; templates count as string. */
function codeOf(text: string): string {
  const tokens = /\/\/.*|\/\*|\*\/|"{3,}|"|\\.|'(?:\\.\w*|[^'\\\n])'|`[^`\n]*`|\$\{|[{}]/g;
  const parts: string[] = [];
  const open: string[] = [];
  let [copied, start] = [0, 0];
  const hide = (from: number, to: number): void => {
    parts.push(text.slice(copied, from), text.slice(from, to).replaceAll(/[^\n]/g, text[from] === "/" ? " " : "~"));
    copied = to;
  };
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    const [token] = found;
    const inside = open.at(-1);
    if (open.length === 0) start = found.index;
    const depth = open.length;
    if (inside === "/*" || inside?.startsWith('"')) {
      const closes = inside === "/*" ? token === "*/" : token.startsWith(inside);
      if (closes) open.pop();
      else if (token === (inside === "/*" ? "/*" : "${")) open.push(token);
      const isWhole = closes ? inside !== '"' : open.length > depth || (inside === '"' && token.startsWith("\\"));
      if (!isWhole) tokens.lastIndex = found.index + 1;
    } else if (token === "/*" || token.startsWith('"') || (inside && token === "{")) {
      open.push(token.slice(0, 3));
      tokens.lastIndex = found.index + open.at(-1)!.length;
    } else if (token === "}") open.pop();
    else if (!inside && /^(\/\/|['`])/.test(token)) hide(found.index, tokens.lastIndex);
    if (depth > 0 && open.length === 0) hide(start, tokens.lastIndex);
  }
  return parts.join("") + text.slice(copied);
}

/** The end of the parentheses that open at `start`; `start` if there are none. Strings inside are skipped. */
export function endOfParentheses(text: string, start: number): number {
  if (text[start] !== "(") return start;
  const tokens = /"""[^]*?"""|"(?:\\.|[^"\\\n])*"|[()]/g;
  tokens.lastIndex = start;
  for (let depth = 0, found = tokens.exec(text); found; found = tokens.exec(text)) {
    depth += found[0] === "(" ? 1 : found[0] === ")" ? -1 : 0;
    if (depth === 0) return tokens.lastIndex;
  }
  return start;
}

/** Type arguments between a function's name and its trailing lambda, which the grammar reads as comparisons. */
export const LAMBDA_TYPE_ARGUMENTS = /<[A-Z][\w.]*>(?=\s*\{)/y;

/** Each pattern's last group is replaced. */
const MASKS: [pattern: RegExp, replace: (text: string) => string][] = [
  // A primary constructor on a line of its own.
  [
    /\bclass \w+(?:<[^\n{]*>)?((?:\s+(?:@[\w.]+(?:\([^()]*\))?|private|internal|protected|public|actual))*\s+constructor\b)/g,
    (text) => text.replaceAll(/\s/g, " "),
  ],
  // A member that ends on the line of its class's closing brace.
  [/( )(?=\})(?<=\b(?:fun|va[lr]|class|object) [^\n]{0,200}[^\s{;>,] )/g, () => ";"],
  // A modifier used as a variable.
  [
    /^[ \t]*(inline|open|data|value|inner|enum|operator|external|internal|public|private|final|abstract|actual|expect|annotation|sealed|const|suspend|override|infix)(?= ?[.=[?]| [-+]=)/gm,
    (name) => `_${name.slice(1)}`,
  ],
  [new RegExp(String.raw`\b[a-z]\w*(${LAMBDA_TYPE_ARGUMENTS.source})`, "g"), spaces],
  // A guard in `when`.
  [/^[ \t]*(?:!?is [\w.<>*, ?]+?|[A-Z][\w.]*) (if)(?= [^\n]*->)/gm, () => ", "],
  [/^[ \t]*(context\([^()\n]*\))(?=\s+(?:@|(?:\w+ )*(?:fun|va[lr]|class) ))/gm, spaces],
  [/^[ \t]*(else if)(?= [^\n(][^\n{]*->)/gm, () => "Else , "],
  // A function type with a context.
  [/[:=] (context\([\w.<>, ?]*\))(?= (?:suspend )?[\w.]*\([^()\n]*\) ->)/g, spaces],
  [/@(all)(?=:\w)/g, () => "get"],
  // An explicit backing field.
  [/\bval \w+: [^\n=]+\n\s*(field)(?= =|: )/g, () => "get()"],
  [/(\$\$+)(?=~)/g, spaces],
];

/** After annotations, a class with no body reads as an infix call, which may swallow the next declaration. */
const BEFORE_BARE_CLASS =
  /^(?:@[\w.]+(?:\([^()]*\))?\s+)+(?=(?:[a-z]+ )*(?:class|object|interface) \w+[ \r]*$(?!\s*(?:[:{(]|(?:(?:@\S+|private|internal|protected|public|actual)\s+)*constructor\b)))/gm;

/** `dropped` has the annotations that are left in no node. */
export function maskRejectedSyntax(text: string): { masked: string; dropped: Range[] } {
  const code = codeOf(text);
  const dropped = [...code.matchAll(BEFORE_BARE_CLASS)].map(({ 0: all, index }) => ({
    start: index,
    end: index + all.length,
  }));
  const edits = dropped.map(({ start, end }): [number, string] => [start, blank(code.slice(start, end))]);
  for (const [pattern, replace] of MASKS) {
    for (const { 0: whole, 1: part, index } of code.matchAll(pattern))
      edits.push([index + whole.length - part!.length, replace(part!)]);
  }
  // At the top level, an annotation's arguments read as an expression in parentheses.
  for (const { 0: name, index } of code.matchAll(/^@[\w.]+(?=\()/gm)) {
    const start = index + name.length;
    edits.push([start, spaces(code.slice(start, endOfParentheses(code, start)))]);
  }
  let masked = "";
  for (const [start, replacement] of edits.sort(([a], [b]) => a - b))
    if (start >= masked.length) masked += text.slice(masked.length, start) + replacement;
  return { masked: masked + text.slice(masked.length), dropped };
}
