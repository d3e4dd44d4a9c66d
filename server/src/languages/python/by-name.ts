// Code that is reached through a string: a dotted path in a setting, a computed import, `globals()`.
import { Flag, ReferenceFlag, Use } from "../../facts/facts";
import { type Expression, member, moduleNamed } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { EVERY_MODULE } from "./specifiers";
import { literalText, type Walk } from "./walk";

const DOTTED_PATH = /^[a-z_]\w*(\.[A-Za-z_]\w*)*[.:][A-Za-z_]\w*$/;
const OWN_PACKAGE = /^\{__(name|package)__\}\./;

export const uncertainly = (w: Walk, visit: () => void): void =>
  w.using({ referenceFlags: ReferenceFlag.Uncertain }, visit);

/** What "package.module.name" or "package.module:name" denotes. It counts as loaded by the code being visited. */
export function denotedBy(w: Walk, node: SyntaxNode): Expression | undefined {
  const path = node.end - node.start < 200 ? literalText(node) : undefined;
  if (path === undefined || !DOTTED_PATH.test(path)) return undefined;
  const [head, ...rest] = path.split(/[.:]/);
  const target = rest.reduce(member, moduleNamed(head!));
  uncertainly(w, () => [target.operand!, target].forEach((each) => w.refer(Use.Load, each, node)));
  return target;
}

/** A path in a table or a setting is imported by whoever reads that, and one in a function by whoever runs it. */
export function referToDottedPath(w: Walk, node: SyntaxNode): void {
  if (node.parent?.type === "comparison_operator" || !node.text.includes(".")) return;
  w.using({ runsOnLoad: false }, () => {
    const target = denotedBy(w, node);
    if (!target || w.moduleLists.has(w.owner)) return;
    uncertainly(w, () => {
      w.refer(Use.Value, target, node);
      // Whoever imports a class by its name calls its methods by theirs.
      w.handOver(moduleNamed("importlib"), [target], node);
    });
  });
}

/** The arguments `"-m", "package"` run its `__main__.py`, or a module's main block. */
export function runModule(w: Walk, items: readonly SyntaxNode[]): void {
  const option = items.findIndex((item) => item.end - item.start === 4 && literalText(item) === "-m");
  const name = option < 0 ? undefined : literalText(items[option + 1]);
  if (name === undefined || !/^\w+(\.\w+)*$/.test(name)) return;
  const at = items[option + 1]!;
  uncertainly(w, () => {
    const main = member(w.load(name, at), "__main__");
    w.refer(Use.Load, main, at);
    w.refer(Use.Value, main, at);
  });
}

/** The text that a computed string starts with: `f"a.{b}"`, `"a." + b`, `"a.%s" % b` or `"a.{}".format(b)`. */
function prefixOf(node: SyntaxNode | undefined): string {
  while (node && node.type !== "string") node = node.firstNamed;
  return /^[\w.]*/.exec(node?.text.slice(node.children[0]!.text.length).replace(OWN_PACKAGE, ".") ?? "")![0];
}

/** Any module of the package that the name starts with may be imported, and anything in it used. */
export function importComputed(w: Walk, name: SyntaxNode): void {
  const prefix = prefixOf(name);
  if (!prefix.includes(".")) return;
  const specifier = prefix.slice(0, prefix.lastIndexOf(".") + 1) + EVERY_MODULE;
  uncertainly(w, () => w.refer(Use.Value, w.load(specifier, name), name));
}

/** `globals()` may give any name of the file, or with a key such as `f"do_{name}"`, those that start so. */
export function readGlobals(w: Walk, node: SyntaxNode): void {
  const prefix = node.parent?.type === "subscript" ? prefixOf(node.parent.get("subscript")) : "";
  w.file.flags |= Flag.Dynamic;
  const refer = (target: Expression): void => uncertainly(w, () => w.refer(Use.Value, target, node));
  if (prefix === "") return refer(w.definition(w.file));
  const names = new Set(w.source.match(/\w+/g)!.filter((name) => name.startsWith(prefix)));
  for (const name of names) refer(member(w.definition(w.file), name));
}

/** `pkgutil.iter_modules(plugins.__path__)` finds every module of that package, or with a bare `__path__`, of this one. */
export function scanPackage(w: Walk, paths: SyntaxNode): void {
  const holder = paths.type === "attribute" ? w.qualified(paths.children[0]) : "";
  if (!paths.text.includes("__path__") && !paths.text.includes("__file__")) return;
  uncertainly(w, () => w.refer(Use.Value, w.load(`${holder}.${EVERY_MODULE}`, paths), paths));
}
