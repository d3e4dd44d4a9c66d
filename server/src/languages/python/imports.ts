// Imports, and the list of names that a star import takes.
import { Flag, Kind, Use } from "../../facts/facts";
import { type Expression, member, moduleNamed, narrow, union } from "../../syntax/expressions";
import { firstAnswer } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import { STAR_EXPORTS } from "./specifiers";
import { dottedName, literalText, type Walk } from "./walk";

const loadOf = (w: Walk): Use.Load | Use.TypeLoad => (w.onlyChecksTypes ? Use.TypeLoad : Use.Load);

function bindImport(w: Walk, name: string, origin: string, value: Expression, at: SyntaxNode): void {
  // `import a.b` and `import a.c` both bind `a`.
  if (!w.frame && w.imported.get(name) === origin && w.importedAtTop.has(name)) return;
  w.imported.set(name, origin);
  if (!w.frame) w.importedAtTop.add(name);
  w.using({ scope: w.frame?.scope ?? w.scope }, () => w.alias(name, value, at, Flag.Exported));
}

/** A linter is told to allow it, and its name is not written again: it is there for what loading it does. */
function isForEffect(w: Walk, node: SyntaxNode, name: string): boolean {
  const lineEnd = w.source.indexOf("\n", node.end);
  const rest = lineEnd < 0 ? w.source.length : lineEnd;
  return /noqa|unused-import/.test(w.source.slice(node.end, rest)) && !w.source.includes(`${name}.`, rest);
}

export function importModules(w: Walk, node: SyntaxNode): void {
  for (const item of node.all("name")) {
    const [path, alias] = [item.get("name") ?? item, item.get("alias")];
    const specifier = dottedName(path) ?? "";
    const module = w.load(specifier, path, loadOf(w));
    const head = specifier.split(".")[0]!;
    if (alias) bindImport(w, alias.text, specifier, module, alias);
    else bindImport(w, head, head, moduleNamed(head), path);
    if (!w.frame && isForEffect(w, node, alias?.text ?? specifier)) w.directive(path, specifier);
  }
}

export function importNames(w: Walk, node: SyntaxNode): void {
  const source = node.get("module_name");
  if (!source) return;
  const specifier = source.text.replace(/[\s\\]/g, "");
  const module = w.load(specifier, source, loadOf(w));
  const star = node.find("wildcard_import");
  if (star) w.alias("*", narrow(module, module, STAR_EXPORTS), star, Flag.Exported);
  for (const item of node.all("name")) {
    const name = item.get("name") ?? item;
    const value = member(module, name.text);
    // The name may be a module of the package, which is then loaded too.
    w.refer(loadOf(w), value, name);
    const origin = `${specifier}${specifier.endsWith(".") ? "" : "."}${name.text}`;
    const added = firstAnswer(w.hooks, (hooks) => hooks.imported?.(origin));
    bindImport(w, (item.get("alias") ?? name).text, origin, added ? union([value, added]) : value, name);
  }
}

/** The strings of a list, a tuple or a single string; undefined when it holds anything else. */
export function literalTexts(node: SyntaxNode | undefined): [string, SyntaxNode][] | undefined {
  if (!node) return undefined;
  const items = ["list", "tuple", "expression_list"].includes(node.type) ? node.namedChildren : [node];
  return items.every((item) => literalText(item) !== undefined)
    ? items.map((item) => [literalText(item)!, item])
    : undefined;
}

/** An `__all__` that is written once and in full limits star imports; with any other they take every name. */
export function defineStarExports(w: Walk, root: SyntaxNode): void {
  if (!w.module.members.has("__all__") || w.source.match(/\b__all__\s*(\+?=|:|\.)/g)?.length !== 1) return;
  const assignment = root.children.find((each) => each.firstNamed?.get("left")?.text === "__all__")?.firstNamed;
  const names = literalTexts(assignment?.get("right"));
  if (!assignment || !names) return;
  const parent = w.define({ name: STAR_EXPORTS, kind: Kind.Module, at: assignment.get("left")!, flags: Flag.Exported });
  for (const [name, at] of names)
    w.define({ name, kind: Kind.Alias, at, parent, flags: Flag.Exported, value: member(w.definition(w.file), name) });
}
