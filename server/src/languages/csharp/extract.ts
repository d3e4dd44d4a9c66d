// The facts of a C# file: its usings, namespaces and types. Other files see its types in its first namespace.
import { type Facts, Entry, Kind } from "../../facts/facts";
import { firstOf, foreign, moduleNamed, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { parserFor } from "../../syntax/parser";
import { hooksFor } from "../../syntax/plugin";
import type { TokenRules } from "../../syntax/token-hash";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { blank } from "../blank";
import type { Source } from "../language";
import { type Mask, parseWithMasks } from "../masks";
import { TYPE_DECLARATION, typeDeclaration } from "./classes";
import { expression } from "./expressions";
import { GLOBAL_USINGS, PROJECT_USINGS } from "./names";
import { pathOf, typeNamed } from "./types";
import { Walk } from "./walk";

const TOKEN_RULES: TokenRules = {
  redundant: new Set([",", ";", "(", ")"]),
  transparent: new Set(["parenthesized_expression"]),
};
const MASKS: Mask[] = [
  // A conditional in the middle of a declaration.
  [/^[ \t]*#[ \t]*(?:if|elif|else|endif)\b.*$/gm, blank],
  [/\ballows ref struct\b/g, (constraint) => constraint.replaceAll(" ", "_")],
];

function using(w: Walk, node: SyntaxNode, globals: () => Draft): void {
  const [alias, written] = [node.get("name"), node.lastNamed];
  if (!written) return;
  w.ignore(node);
  const path = pathOf(written)?.join(".") ?? "";
  const namespaces = w.namespaces.map((outer) => moduleNamed(outer ? `${outer}.${path}` : path));
  const type = firstOf([typeNamed(w, written), UNKNOWN]);
  const isGlobal = node.find("global") !== undefined;
  if (alias)
    w.define({ name: alias.text, kind: Kind.Alias, at: alias, value: type, parent: isGlobal ? globals() : w.file });
  else if (isGlobal) globals().supertypes.push(node.find("static") ? type : namespaces.at(-1)!);
  else for (const source of node.find("static") ? [typeNamed(w, written)] : namespaces) w.alias("*", source, written);
}

function namespace(w: Walk, node: SyntaxNode, visit: (body: SyntaxNode) => void): void {
  const outer = w.namespaces;
  const [name, body] = [node.get("name"), node.get("body")];
  for (const part of pathOf(name) ?? [])
    w.namespaces = [w.namespaces[0] ? `${w.namespaces[0]}.${part}` : part, ...w.namespaces];
  // Only the innermost of nested declarations holds the file's types.
  if (!body?.find("namespace_declaration")) w.notes.packageName ??= w.namespaces[0];
  for (const each of w.namespaces.slice(0, -1)) w.alias("*", moduleNamed(each), name ?? node);
  w.ignore(node);
  if (name) w.directive(name);
  if (!body) return;
  visit(body);
  w.namespaces = outer;
}

export function extract({ text, isCompared, plugins }: Source): Facts {
  const w = new Walk(text);
  const tree = parseWithMasks(w, parserFor("c_sharp"), MASKS);
  w.hooks = hooksFor(w, plugins.dotnet);
  let extension: Draft | undefined;
  const globals = (): Draft =>
    (extension ??= w.define({
      name: GLOBAL_USINGS,
      kind: Kind.Extension,
      at: w.file.at,
      value: foreign(GLOBAL_USINGS),
    }));
  const visit = (node: SyntaxNode): void => {
    if (node.type === "using_directive") using(w, node, globals);
    else if (node.type.endsWith("namespace_declaration"))
      namespace(w, node, (body) => body.namedChildren.forEach(visit));
    else if (TYPE_DECLARATION.test(node.type)) typeDeclaration(w, node);
    else if (node.type === ERROR) w.broken(node, visit);
    else if (/^preproc_(if|elif|else)/.test(node.type)) node.namedChildren.forEach(visit);
    else if (/^preproc_(region|endregion|pragma)/.test(node.type)) w.ignore(node);
    else if (node.type === "global_statement") {
      w.file.entry = Entry.Program;
      expression(w, node);
    }
  };
  tree.root.namedChildren.forEach(visit);
  for (const source of [moduleNamed(""), foreign(GLOBAL_USINGS), moduleNamed(PROJECT_USINGS)])
    w.alias("*", source, w.file.at);
  return w.finish(tree, isCompared && TOKEN_RULES);
}
