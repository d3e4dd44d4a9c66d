// The facts of an Elixir file or a HEEx template.
import type { Facts } from "../../facts/facts";
import { member, moduleNamed, union } from "../../syntax/expressions";
import { parserFor } from "../../syntax/parser";
import { hooksFor } from "../../syntax/plugin";
import type { TokenRules } from "../../syntax/token-hash";
import { SyntaxNode } from "../../syntax/tree";
import type { Source } from "../language";
import { visitChildren } from "./code";
import { aliasKey, TEMPLATE_OWNER } from "./names";
import { template } from "./templates";
import { Walk } from "./walk";

const TOKEN_RULES: TokenRules = {
  redundant: new Set([",", ";", "(", ")"]),
  transparent: new Set(["block"]),
  canonical: {
    keyword: ({ text }) => text.trim(),
    integer: ({ text }) => text.replaceAll("_", ""),
    arguments: (node) => (node.firstNamed ? undefined : ""),
  },
};

/** All of a template is code at its top level, which runs whenever its module is used. */
function extractTemplate(text: string): Facts {
  const w = new Walk(text);
  const root = new SyntaxNode("template", true, "", 0, text.length, undefined, text);
  const owner = moduleNamed(TEMPLATE_OWNER);
  w.alias("*", owner, w.file.at);
  template(w, root, (name) =>
    name.includes(".") ? w.typeName(name) : union([member(owner, aliasKey(name)), w.typeName(name)]),
  );
  w.directive(w.file.at, text.replaceAll(/\s+/g, " "));
  return w.finish({ root, comments: [], errors: [] }, TOKEN_RULES);
}

export function extract({ text, extension, isCompared, plugins }: Source): Facts {
  if (extension === ".heex") return extractTemplate(text);
  const tree = parserFor("elixir")(text);
  const w = new Walk(text);
  w.hooks = hooksFor(w, plugins.elixir);
  visitChildren(w, tree.root);
  return w.finish(tree, isCompared && TOKEN_RULES);
}
