// The facts of a Java file.
import type { Facts } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import { member } from "../../syntax/expressions";
import { hooksFor } from "../../syntax/plugin";
import type { TokenRules } from "../../syntax/token-hash";
import type { SyntaxNode } from "../../syntax/tree";
import { explainAnnotations } from "../jvm/declarations";
import { JvmWalk } from "../jvm/walk";
import type { Source } from "../language";
import { expression } from "./expressions";
import { parse } from "./masks";
import { methodDeclaration } from "./members";
import { noteTestCases } from "./test-cases";
import { partsOf } from "./types";

/** A text block means its lines without the indentation that they share. */
function canonicalString({ text }: SyntaxNode): string {
  if (!text.startsWith('"""')) return text;
  const lines = text.split(/\r?\n/).slice(1);
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(indent).trimEnd()).join("\n");
}

const TOKEN_RULES: TokenRules = {
  redundant: new Set([",", ";", "(", ")"]),
  transparent: new Set(["parenthesized_expression", "inferred_parameters"]),
  canonical: { string_literal: canonicalString },
};

function importDeclaration(w: JvmWalk, node: SyntaxNode): void {
  const parts = partsOf(node);
  const [names, last] = [parts.map(({ text }) => text), parts.at(-1)];
  if (!last) return;
  if (node.find("asterisk")) return w.alias("*", w.qualified(names, !node.find("static")), last);
  if (!node.find("static")) return w.alias(last.text, w.qualified(names), last);
  // It brings in the methods and the field of that name.
  const holder = w.qualified(names.slice(0, -1));
  for (const key of [methodKey(last.text), last.text]) w.alias(key, member(holder, key), last);
}

export function extract({ text, isCompared, plugins }: Source): Facts {
  const w = new JvmWalk(text);
  const tree = parse(w);
  w.hooks = hooksFor(w, plugins.jvm);
  for (const node of tree.root.namedChildren) {
    if (node.type === "package_declaration")
      w.notes.packageName = partsOf(node)
        .map((part) => part.text)
        .join(".");
    else if (node.type === "import_declaration") {
      w.ignore(node);
      importDeclaration(w, node);
    } else if (node.type === "method_declaration") methodDeclaration(w, node);
    else expression(w, node);
  }
  explainAnnotations(w);
  noteTestCases(w, tree.root);
  return w.finish(tree, isCompared && TOKEN_RULES);
}
