// Vue and Svelte components, and MDX: their scripts, and the expressions and components that their templates use.
// Both come out as text of the file's own length with everything else blanked, so positions need no mapping.
import type { Range } from "../../syntax/facts-builder";
import { blank } from "../blank";

export interface Component {
  script: string;
  hasJsx: boolean;
  /** The template's expressions, as statements. */
  expressions: string;
  tags: (Range & { name: string })[];
  /** The markup and styles, with comments and layout left out, and where they start. */
  markup: string;
  markupStart: number;
}

const BLOCK = /<!--[^]*?-->|<(script|style)\b((?:"[^"]*"|'[^']*'|[^'">])*)>([^]*?)<\/\1\s*>/g;
const VUE_EXPRESSION = /\{\{([^]*?)\}\}|\s(?:v-(?!slot)|[:@])[^\s=>]*=(?:"([^"]*)"|'([^']*)')/dg;
const SVELTE_DIRECTIVE = /\s(?:use|transition|in|out|animate):([\w$]+)/dg;
const SVELTE_KEYWORD = /^\s*(?:[#:@/]\w+(?:\s+if\b)?|\.\.\.)/;
const TAG = /<([A-Z][\w.]*|[a-z]\w*(?:-\w+)+)/g;

/** `text` with only `pieces` left, each put in at its offset. */
function keep(text: string, pieces: readonly [offset: number, text: string][]): string {
  let kept = "";
  for (const [offset, piece] of pieces.toSorted((a, b) => a[0] - b[0])) {
    if (offset >= kept.length) kept += blank(text.slice(kept.length, offset)) + piece;
  }
  return kept + blank(text.slice(kept.length));
}

function vueExpressions(template: string): [number, string][] {
  return [...template.matchAll(VUE_EXPRESSION)].map((match) => {
    const group = [1, 2, 3].find((index) => match[index] !== undefined)!;
    // In `item of items`, only `in` makes an expression.
    return [match.indices![group]![0] - 2, `;(${match[group]!.replace(/\bof\b/, "in")})`];
  });
}

function svelteExpressions(template: string): [number, string][] {
  const pieces = [...template.matchAll(SVELTE_DIRECTIVE)].map((match): [number, string] => [
    match.indices![1]![0] - 1,
    `;${match[1]}`,
  ]);
  let [depth, start] = [0, 0];
  for (const brace of template.matchAll(/[{}]/g)) {
    if (brace[0] === "{" && depth++ === 0) start = brace.index;
    if (brace[0] === "{" || depth === 0 || --depth > 0) continue;
    const inner = template.slice(start + 1, brace.index);
    const declares = /^\s*(?:#snippet|:then|:catch)/.test(inner);
    const code = inner
      .replace(SVELTE_KEYWORD, blank)
      .replace(/^\s*#/.test(inner) ? /\s(?:as|then)\s[^]*/ : /$^/, blank);
    if (!declares) pieces.push([start, `;${code};`]);
  }
  return pieces.map(([offset, piece]) => [offset, piece.replaceAll(/\$(?=[a-z])/g, " ")]);
}

function tagsIn(template: string): Component["tags"] {
  return [...template.matchAll(TAG)].map(({ index, 1: name = "" }) => ({
    name: name.replaceAll(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase()),
    start: index + 1,
    end: index + 1 + name.length,
  }));
}

export function readComponent(text: string, extension: string): Component {
  const scripts: [number, string][] = [];
  let hasJsx = false;
  for (const match of text.matchAll(BLOCK)) {
    const [whole, tag, attributes = "", content = ""] = match;
    if (tag !== "script" || /\btype=["'][^"']*json/.test(attributes)) continue;
    hasJsx ||= /\blang=["']?[jt]sx/.test(attributes);
    scripts.push([match.index + whole.lastIndexOf("</") - content.length, `${content};`]);
  }
  const template = text.replaceAll(BLOCK, blank);
  const markup = text.replaceAll(BLOCK, (whole, tag) => (tag === "style" ? whole : blank(whole)));
  return {
    script: keep(text, scripts),
    hasJsx,
    expressions: keep(text, extension === ".vue" ? vueExpressions(template) : svelteExpressions(template)),
    tags: tagsIn(template),
    markup: markup.replaceAll(/\s+/g, "").replaceAll("'", '"'),
    markupStart: Math.max(markup.search(/\S/), 0),
  };
}

const QUOTED_CODE = /^ *(`{3,}|~{3,})[^]*?^ *\1|`[^`\n]*`|^---\n[^]*?^---$/gm;
/** Such a block ends at an empty line, unless what follows is indented or closes it. */
const MODULE_BLOCK =
  /^(?:import\s+[\w{*"']|export\s+(?:const|let|function|async|default|class|[{*])).*(?:\r?\n(?:.*\S.*|(?=\r?\n[ \t})\]])))*/gm;

/** An MDX document: its imports and exports, the components that it shows, and the calls in its braces. */
export function readDocument(text: string): Component {
  const prose = text.replaceAll(QUOTED_CODE, blank);
  const blocks = [...prose.matchAll(MODULE_BLOCK)].map(({ index, 0: { length } }): [number, string] => [
    index,
    text.slice(index, index + length),
  ]);
  const markup = prose.replaceAll(MODULE_BLOCK, blank);
  const calls = [...markup.matchAll(/\{[\w$.]+(\([^{}()]*\))?\}/g)];
  return {
    script: blocks.length > 0 ? keep(text, blocks) : "",
    hasJsx: true,
    expressions:
      blocks.length > 0
        ? keep(
            text,
            calls.map(({ index, 0: code }) => [index, code]),
          )
        : "",
    tags: blocks.length > 0 ? tagsIn(markup) : [],
    markup: text,
    markupStart: 0,
  };
}
