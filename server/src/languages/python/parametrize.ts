// `@pytest.mark.parametrize`. A module in its table would count as handed on whole, and so all of it as tested.
// Where the test shows which members it takes, only those count.
import { Use } from "../../facts/facts";
import { member } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { uncertainly } from "./by-name";
import type { Decorator } from "./decorators";
import { literalTexts } from "./imports";
import { mention } from "./types";
import { argumentsOf, dottedName, keywordArgument, literalText, type Walk } from "./walk";

interface Column {
  name: string;
  /** Undefined unless every row is written out. */
  cells: SyntaxNode[] | undefined;
}

/** The parameters that tables supply in place of fixtures. */
export function columnsOf(decorators: readonly Decorator[]): Column[] {
  const tables = decorators.filter(({ name, node }) => name === "parametrize" && !keywordArgument(node, "indirect"));
  return tables.flatMap(({ node }) => {
    const [header, table] = argumentsOf(node);
    const texts = literalTexts(keywordArgument(node, "argnames") ?? header) ?? [];
    const names = texts.flatMap(([text]) => text.split(",").map((name) => name.trim())).filter(Boolean);
    const rows = table?.type === "list" ? table.namedChildren : undefined;
    return names.map((name, position) => {
      const cells = rows?.map((row) =>
        names.length === 1 ? row : row.type === "tuple" ? row.namedChildren[position] : undefined,
      );
      return { name, cells: cells?.every((cell) => cell !== undefined) ? cells : undefined };
    });
  });
}

/** Every use of `name` under `node`. */
function usesOf(name: string, node: SyntaxNode): SyntaxNode[] {
  if (node.type === "identifier") return node.text === name && node.field !== "attribute" ? [node] : [];
  return node.children.flatMap((child) => usesOf(name, child));
}

/** The member that one use takes from the value in a row; undefined when it may take any. */
function memberTaken(use: SyntaxNode, row: number, columns: readonly Column[]): string | undefined {
  if (use.field === "object") return use.parent!.lastNamed!.text;
  const invocation = use.parent!.parent!;
  const [object, key] = invocation.get("function")?.text === "getattr" ? argumentsOf(invocation) : [];
  return object === use ? literalText(columns.find(({ name }) => name === key?.text)?.cells?.[row] ?? key) : undefined;
}

/** Refers to what the test takes from the names in its tables, and leaves those names out of the decorators' visit. */
export function referToCells(w: Walk, columns: readonly Column[], body: SyntaxNode): void {
  for (const { name, cells } of columns) {
    const uses = cells?.some((cell) => dottedName(cell)) ? usesOf(name, body) : [];
    for (const [row, cell] of uses.length > 0 ? cells!.entries() : []) {
      const taken = uses.map((use) => memberTaken(use, row, columns));
      if (!dottedName(cell) || taken.includes(undefined)) continue;
      const holder = mention(w, cell);
      w.visited.add(cell);
      for (const each of new Set(taken)) {
        w.refer(Use.Receiver, member(holder, each!), cell);
        uncertainly(w, () => w.refer(Use.Value, member(holder, each!), cell));
      }
    }
  }
}
