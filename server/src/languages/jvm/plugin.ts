// What a framework may hook into, and use, while a Java file is walked.
import { RUNTIME_TEXT } from "../../facts/channels";
import type { Draft } from "../../syntax/facts-builder";
import type { Plugin } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import type { JvmWalk } from "./walk";

export type { JvmWalk } from "./walk";

export interface JvmHooks {
  /** After a method is defined, before its code is visited. */
  method?(node: SyntaxNode, draft: Draft): void;
  /** Before a call is visited. */
  call?(node: SyntaxNode, name: SyntaxNode): void;
}

export type JvmPlugin = Plugin<JvmWalk, JvmHooks>;

/** The text of a string, with RUNTIME_TEXT for each part that is computed. */
export function textOf(node: SyntaxNode): string {
  if (node.get("operator")?.type === "+") return node.namedChildren.map(textOf).join("");
  return node.type === "string_literal" ? node.text.slice(1, -1) : RUNTIME_TEXT;
}
