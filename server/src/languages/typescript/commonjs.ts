// Exports through `exports` and `module.exports`.
import { Flag, Kind, WHOLE_EXPORT } from "../../facts/facts";
import { type Expression, union } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { boundValue, defineValue } from "./declarations";
import { aliasedModule, EXPORT_ONLY } from "./imports";
import { dottedName, keyName, uncast, type Walk } from "./walk";

/** The export that assigning to `target` makes, if any. */
export function exportedName(w: Walk, target: SyntaxNode): string | undefined {
  const name = target.type === "member_expression" ? dottedName(target) : undefined;
  if (name === "module.exports") return WHOLE_EXPORT;
  return name && w.moduleSystem !== "esm" ? /^(?:module\.)?exports\.([^.]+)$/.exec(name)?.[1] : undefined;
}

export function exportValue(w: Walk, name: string, at: SyntaxNode, value: Expression): Expression {
  w.commonJsExports.set(name, value);
  w.define({ name, kind: Kind.Alias, at, flags: EXPORT_ONLY, value, parent: w.file, hoisted: true });
  return value;
}

/** Exports `value`, which is written in `node`, defining it unless it only names something. */
export function exportNode(w: Walk, name: string, at: SyntaxNode, node: SyntaxNode, value: SyntaxNode): void {
  const inner = uncast(value);
  const isName = inner.type === "identifier" || inner.type === "shorthand_property_identifier";
  const aliased = isName ? w.name(inner.text) : aliasedModule(w, value, at);
  if (aliased) return void exportValue(w, name, at, aliased);
  const ownName = inner.type === "function_expression" || inner.type === "class" ? inner.get("name") : undefined;
  const isNamedByExport = name !== WHOLE_EXPORT && name !== "default";
  const [shown, shownAt] =
    isNamedByExport || !ownName ? [name === WHOLE_EXPORT ? "default" : name, at] : [ownName.text, ownName];
  const draft = defineValue(w, { name: shown, at: shownAt, node, flags: Flag.OutwardOnly }, value);
  exportValue(w, name, at, w.definition(draft));
}

/** Handles a top-level `exports.a = …` or `module.exports = …`; false for any other assignment. */
export function exportAssignment(w: Walk, statement: SyntaxNode, assignment: SyntaxNode): boolean {
  const targets: [string, SyntaxNode][] = [];
  let value: SyntaxNode | undefined = assignment;
  for (; value?.type === "assignment_expression"; value = value.get("right")) {
    const left = value.get("left");
    if (left?.text === "exports") continue;
    const name = left && exportedName(w, left);
    if (name === undefined) return false;
    targets.push([name, left!.get("property") ?? left!]);
  }
  const [first, ...others] = targets;
  if (!first || !value) return false;
  w.ignore(statement);
  if (first[0] === WHOLE_EXPORT && uncast(value).type === "object") {
    exportEntries(w, uncast(value));
    return true;
  }
  exportNode(w, first[0], first[1], statement, value);
  for (const [name, at] of others) exportValue(w, name, at, w.commonJsExports.get(first[0])!);
  return true;
}

function exportEntries(w: Walk, object: SyntaxNode): void {
  const { self } = w;
  w.self = w.definition(w.file);
  for (const entry of object.namedChildren) {
    const key = entry.get("key") ?? entry.get("name") ?? entry;
    if (entry.type !== "spread_element") exportNode(w, keyName(key), key, entry, entry.get("value") ?? entry);
    else if (entry.firstNamed) exportValue(w, "*", entry, boundValue(w, entry.firstNamed));
  }
  w.self = self;
}

/** A default import of a CommonJS module gives the whole module, and code may export more than can be seen. */
export function finishCommonJs(w: Walk): void {
  const exported = w.commonJsExports;
  if (exported.size === 0) return;
  w.file.flags |= Flag.Dynamic;
  if (exported.has("default")) return;
  const whole = exported.get(WHOLE_EXPORT);
  const value = whole ? union([whole, w.definition(w.file)]) : w.definition(w.file);
  w.define({ name: "default", kind: Kind.Alias, at: w.file.at, flags: EXPORT_ONLY, value });
}
