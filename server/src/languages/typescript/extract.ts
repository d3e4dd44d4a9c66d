// The facts of a TypeScript, JavaScript, Vue or Svelte file.
import { type Facts, Flag, Kind, Use } from "../../facts/facts";
import { member, spread, UNKNOWN } from "../../syntax/expressions";
import { parserFor } from "../../syntax/parser";
import type { SyntaxNode, SyntaxTree } from "../../syntax/tree";
import { finishCommonJs } from "./commonjs";
import { readComponent } from "./components";
import { declarations } from "./declarations";
import { EXPORT_ONLY } from "./imports";
import { maskRejectedSyntax } from "./masks";
import { statements } from "./statements";
import { TOKEN_RULES } from "./tokens";
import { Walk } from "./walk";

async function parse(text: string, grammar: string): Promise<SyntaxTree> {
  const parser = await parserFor(grammar);
  const tree = parser(text);
  if (tree.errors.length === 0) return tree;
  // JavaScript that does not parse may carry Flow's annotations, most of which read as TypeScript's.
  const retry = grammar === "javascript" ? await parserFor("tsx") : parser;
  const masked = maskRejectedSyntax(text, grammar !== "typescript");
  if (masked === text && retry === parser) return tree;
  const second = retry(masked, text);
  return second.errors.length < tree.errors.length ? second : tree;
}

export async function extract(text: string, extension: string): Promise<Facts> {
  if (extension === ".vue" || extension === ".svelte") return extractComponent(text, extension);
  const tree = await parse(text, extension === ".tsx" ? "tsx" : extension.endsWith("ts") ? "typescript" : "javascript");
  const w = new Walk(text);
  declarations(w, tree.root);
  finishCommonJs(w);
  if (w.moduleSystem === "none" && w.commonJsExports.size === 0) w.file.flags |= Flag.Global | Flag.Dynamic;
  return w.finish(tree, TOKEN_RULES);
}

async function extractComponent(text: string, extension: string): Promise<Facts> {
  const component = readComponent(text, extension);
  const tree = await parse(component.script, component.hasJsx ? "tsx" : "typescript");
  const template = (await parserFor("typescript"))(component.expressions).root;
  const w = new Walk(text);
  declarations(w, tree.root);
  w.file.flags |= Flag.Dynamic;
  if (/\bexport\s+default\b/.test(component.script)) guessMembers(w, template);
  else w.define({ name: "default", kind: Kind.Value, at: w.file.at, flags: EXPORT_ONLY });
  w.block(() => statements(w, template));
  for (const tag of component.tags) {
    const [head = "", ...rest] = tag.name.split(".");
    w.refer(Use.Call, rest.reduce(member, w.name(head)), tag, [spread(UNKNOWN)]);
  }
  w.directive({ start: component.markupStart, end: component.markupStart }, component.markup);
  return w.finish(tree, TOKEN_RULES);
}

/** With an options object, a template's names may be its methods and computed values. */
function guessMembers(w: Walk, node: SyntaxNode): void {
  if (node.type === "identifier") w.refer(Use.Value, member(UNKNOWN, node.text), node);
  for (const child of node.children) guessMembers(w, child);
}
