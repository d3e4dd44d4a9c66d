// The facts of a Kotlin file.
import { type Facts, Flag, Kind } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import { member } from "../../syntax/expressions";
import { parserFor } from "../../syntax/parser";
import { hooksFor } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import { explainAnnotations } from "../jvm/declarations";
import { JvmWalk } from "../jvm/walk";
import type { Source } from "../language";
import { expression } from "./expressions";
import { maskRejectedSyntax } from "./masks";
import { nameOf } from "./names";
import { TOKEN_RULES } from "./tokens";
import { after } from "./types";

const partsOf = (node: SyntaxNode): SyntaxNode[] => node.find("qualified_identifier")?.namedChildren ?? [];

function importDeclaration(w: JvmWalk, node: SyntaxNode): void {
  const parts = partsOf(node);
  const last = parts.at(-1);
  if (!last) return;
  if (node.find("*")) return w.alias("*", w.qualified(parts.map(nameOf), true), last);
  // It brings in the functions of that name, and the class or property.
  const [target, name] = [w.qualified(parts.map(nameOf)), nameOf(after(node, "as") ?? last)];
  w.alias(name, target, last);
  if (target.operand) w.alias(methodKey(name), member(target.operand, methodKey(target.name)), last);
}

/** `@file:JvmName("Text")` is what Java calls the file's top level. */
function fileAnnotation(w: JvmWalk, node: SyntaxNode): void {
  const name = /JvmName\("(\w+)"\)/.exec(node.text)?.[1];
  if (name)
    w.define({
      name,
      kind: Kind.Alias,
      at: node,
      value: w.definition(w.file),
      flags: Flag.Exported | Flag.OutwardOnly,
    });
}

export function extract({ text, isCompared, plugins }: Source): Facts {
  const { masked, dropped } = maskRejectedSyntax(text);
  // The grammar's scanner never returns from an annotation that ends the text.
  const end = text.endsWith("\n") ? "" : "\n";
  const tree = parserFor("kotlin")(masked + end, text + end);
  const w = new JvmWalk(text);
  w.hooks = hooksFor(w, plugins.jvm);
  for (const range of dropped) w.directive(range, text.slice(range.start, range.end).replaceAll(/\s/g, ""));
  for (const node of tree.root.namedChildren) {
    if (node.type === "package_header") w.notes.packageName = partsOf(node).map(nameOf).join(".");
    else if (node.type === "file_annotation") fileAnnotation(w, node);
    else if (node.type === "import") importDeclaration(w, node);
    else expression(w, node);
    if (node.type === "import" || node.type === "file_annotation") w.ignore(node);
  }
  explainAnnotations(w);
  return w.finish(tree, isCompared && TOKEN_RULES);
}
