// A module's `__getattr__` serves any name, unless it ends by refusing all that it has not listed.
//     def __getattr__(name):
//         if name == "OLD_SACK": return 20
//         raise AttributeError(name)
import { Flag, Kind } from "../../facts/facts";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { literalTexts } from "./imports";
import { ANY_NAME_MAKER } from "./specifiers";
import { isDocstring, literalText, type Walk } from "./walk";

/** The strings of a literal, or of the table that the module assigns to a name. */
function namesIn(node: SyntaxNode, root: SyntaxNode): string[] | undefined {
  const assignments = root.children.flatMap((each) =>
    each.firstNamed?.get("left")?.text === node.text ? each.firstNamed : [],
  );
  const table = node.type !== "identifier" ? node : assignments.length === 1 ? assignments[0]!.get("right") : undefined;
  if (table?.type !== "dictionary" && table?.type !== "set") return literalTexts(table)?.map(([text]) => text);
  const names = table.namedChildren.map((entry) => literalText(entry.get("key") ?? entry));
  return names.length > 0 && names.every((name) => name !== undefined) ? names : undefined;
}

/** Undefined when it may serve any. */
function namesServedBy(node: SyntaxNode, root: SyntaxNode): string[] | undefined {
  const parameter = node.get("parameters")?.firstNamed?.text.split(":")[0];
  const body =
    node.get("body")?.namedChildren.filter((each) => !isDocstring(each) && !each.type.startsWith("import")) ?? [];
  if (!body.pop()?.text.startsWith("raise AttributeError")) return undefined;
  const lists = body
    .flatMap((each) => [each, ...each.all("alternative")])
    .map((clause) => {
      const [left, operator, right] = clause.get("condition")?.children ?? [];
      return left?.text === parameter && right && /^(==|in)$/.test(operator!.text) ? namesIn(right, root) : undefined;
    });
  return lists.every((names) => names !== undefined) ? lists.flat() : undefined;
}

export function defineServedNames(w: Walk, node: SyntaxNode, maker: Draft): void {
  let root = node;
  while (root.parent) root = root.parent;
  const flags = Flag.Exported | Flag.OutwardOnly;
  for (const name of namesServedBy(node, root) ?? [ANY_NAME_MAKER])
    w.define({ name, kind: Kind.Alias, at: maker.at, flags, value: w.definition(maker) });
}
