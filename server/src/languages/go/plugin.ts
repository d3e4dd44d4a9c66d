// What a framework may hook into, and use, while a Go file is walked.
import type { Expression } from "../../syntax/expressions";
import type { Plugin } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import type { Walk } from "./walk";

export { expression } from "./expressions";
export { textIn } from "./texts";
export type { Walk } from "./walk";

export interface GoHooks {
  /** Before a call's arguments are visited. A hook that visits them itself returns their values. */
  arguments?(callee: SyntaxNode | undefined, given: SyntaxNode[]): Expression[] | undefined;
}

export type GoPlugin = Plugin<Walk, GoHooks>;
