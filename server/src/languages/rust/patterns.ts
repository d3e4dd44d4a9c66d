// Patterns: the variables that they bind, and the types and constants that they name.
import { Use } from "../../facts/facts";
import { type Expression, narrow, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { isCapitalised, variantName } from "./names";
import { pathOf, segmentsOf } from "./paths";
import { elementOf, fieldOf, nameOf, outputOf, partsOf, type Walk } from "./walk";

/** Matching a variant makes none, so it is only a mention. */
function mention(w: Walk, node: SyntaxNode | undefined): Expression {
  const segments = segmentsOf(node);
  const last = segments.at(-1);
  const path = pathOf(w, segments, "type");
  if (last) w.refer(/[a-z]/.test(last.name) ? Use.Type : Use.Value, path, last);
  return path;
}

/** What has the fields that a struct's or variant's pattern takes apart. */
function holderOf(w: Walk, pattern: SyntaxNode, value: Expression): Expression {
  const path = pattern.get("type");
  return narrow(mention(w, path), value, variantName(segmentsOf(path).at(-1)?.name ?? ""));
}

function bindPositions(w: Walk, items: readonly SyntaxNode[], holder: Expression): void {
  let isPlaced = true;
  for (const [position, item] of items.entries()) {
    isPlaced &&= item.type !== "remaining_field_pattern";
    bindPattern(w, item, isPlaced ? fieldOf(holder, position) : UNKNOWN);
  }
}

/** `_` is a token with no name, but it takes a position. */
const itemsOf = (node: SyntaxNode): SyntaxNode[] =>
  node.children.filter(({ named, type, field }) => (named || type === "_") && field === "");

/** Declares in the current scope. */
export function bindPattern(w: Walk, node: SyntaxNode | undefined, value: Expression): void {
  switch (node?.type) {
    case undefined:
    case "macro_invocation":
      return;
    case "self":
    case "identifier":
    case "shorthand_field_identifier":
      if (!isCapitalised(node.text)) w.scope.declare(nameOf(node), value);
      else if (node.text !== "None") mention(w, node);
      return;
    case "scoped_identifier":
      mention(w, node);
      return;
    case "tuple_pattern":
      return bindPositions(w, itemsOf(node), value);
    case "tuple_struct_pattern": {
      const [name, items] = [node.get("type")?.text, itemsOf(node)];
      if (name === "Some" || name === "Ok") return bindPattern(w, items[0], outputOf(value));
      if (name === "Err") return bindPattern(w, items[0], fieldOf(value, "__error"));
      return bindPositions(w, items, holderOf(w, node, value));
    }
    case "struct_pattern": {
      const holder = holderOf(w, node, value);
      for (const field of partsOf(node)) {
        const name = field.type === "field_pattern" ? field.get("name") : undefined;
        if (name) bindPattern(w, field.get("pattern") ?? name, fieldOf(holder, nameOf(name)));
      }
      return;
    }
    case "slice_pattern":
      for (const item of partsOf(node)) bindPattern(w, item, item.text.endsWith("..") ? value : elementOf(value));
      return;
    default:
      for (const part of partsOf(node)) if (part.field !== "condition") bindPattern(w, part, value);
  }
}
