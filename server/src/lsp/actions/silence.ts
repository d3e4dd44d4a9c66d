// Writes the comment that silences a call. It goes on a line of its own above the call, unless such a line would be
// text or end a statement there (markup, a multi-line string, a continued line). That is judged from the text alone,
// and in doubt the comment goes right after the called name, where any expression allows one.
import { extensionOf } from "../../base/paths";
import type { Span } from "../../protocol/findings";
import type { Insertion } from "./insertion";

const MARK = "blast-radius-ignore";
const HASH_COMMENTS = new Set([".py", ".pyi", ".ex", ".exs", ".kai"]);
const MAY_HOLD_JSX = new Set([".js", ".jsx", ".mjs", ".cjs", ".tsx"]);
const MARKUP = new Set([".vue", ".svelte"]);

const isOdd = (text: string, delimiter: string): boolean => text.split(delimiter).length % 2 === 0;

export function silenceCall({ file, line, column, length }: Span, text: string): Insertion | undefined {
  const lines = text.split("\n");
  const current = lines[line - 1]?.replace(/\r$/, "");
  if (current === undefined) return undefined;
  const above = lines.slice(0, line - 1).reduce((joined, each) => `${joined}${each}\n`, "");
  const extension = extensionOf(file);
  const indent = /^[ \t]*/.exec(current)?.[0] ?? "";
  const ownLine = (comment: string): Insertion => ({ file, offset: above.length, text: `${indent}${comment}\n` });
  const afterName = { file, offset: above.length + column + length, text: ` /* ${MARK} */ ` };
  const continued = /\\\r?\n$/.test(above);
  const inLongString = isOdd(above, '"""');

  if (HASH_COMMENTS.has(extension)) {
    if (inLongString || isOdd(above, "'''")) return undefined;
    if (!continued) return ownLine(`# ${MARK}`);
    return current.endsWith("\\") ? undefined : { file, offset: above.length + current.length, text: `  # ${MARK}` };
  }
  const previous = lines[line - 2]?.trim() ?? "";
  const afterTag = /(?<!=)>$/.test(previous);
  if (MARKUP.has(extension) && above.lastIndexOf("<script") <= above.lastIndexOf("</script")) {
    return afterTag || current.trimStart().startsWith("<") ? ownLine(`<!-- ${MARK} -->`) : afterName;
  }
  // Among JSX children, code can start only after "<" or "{".
  const mayBeJsxText = MAY_HOLD_JSX.has(extension) && /<\/|\/>/.test(text) && /[<{]/.test(current.slice(0, column));
  return continued || inLongString || isOdd(above, "`") || mayBeJsxText ? afterName : ownLine(`// ${MARK}`);
}
