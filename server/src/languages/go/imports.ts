// Go's imports. A plain import is known by the name in its package's own files, which this file does not show.
import { Flag, Kind } from "../../facts/facts";
import { member, moduleNamed, named, record } from "../../syntax/expressions";
import type { FactsBuilder } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { OWN_PACKAGE, PACKAGE_CLAUSE } from "./names";

export function packageClause(w: FactsBuilder, node: SyntaxNode): void {
  const name = (w.notes.packageName = node.firstNamed?.text ?? "");
  const value = record([named(name, moduleNamed(OWN_PACKAGE))]);
  w.define({ name: PACKAGE_CLAUSE, kind: Kind.Alias, at: node, value, flags: Flag.Exported | Flag.OutwardOnly });
}

/** The names that a package at this path has by convention. */
function likelyNames(path: string): string[] {
  const [last = "", above = ""] = path.split("/").reverse();
  const stem = (/^v\d+$/.test(last) ? above : last).replace(/^go-|[.-]go$|\.v\d+$/g, "");
  return [last, stem, stem.replaceAll("-", "")].filter((name) => /^\w+$/.test(name));
}

export function importDeclaration(w: FactsBuilder, node: SyntaxNode): void {
  w.ignore(node);
  for (const spec of (node.find("import_spec_list") ?? node).namedChildren) {
    const [at, written] = [spec.get("path"), spec.get("name")?.text];
    if (!at) continue;
    const path = at.text.slice(1, -1);
    const module = w.load(path, at);
    // Go refuses an unused import, so a name that qualifies nothing here is not the package's.
    const name = written ?? likelyNames(path).find((each) => new RegExp(`(?<![\\w./"])${each}\\.`).test(w.source));
    if (name === "_") w.directive(at);
    else if (name) w.alias(name === "." ? "*" : name, module, at);
    else w.define({ name: "*", kind: Kind.Alias, at, value: member(module, PACKAGE_CLAUSE) });
  }
}
