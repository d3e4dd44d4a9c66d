// What a framework may hook into, and use, while a Python file is walked.
import type { Expression } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { Plugin } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import type { Decorator } from "./decorators";
import type { Walk } from "./walk";

export type { Decorator } from "./decorators";
export { expression, use } from "./expressions";
export {
  argumentsOf,
  bare,
  denoted,
  keywordArgument,
  lastName,
  literalText,
  positionalArguments,
  type Walk,
} from "./walk";

export interface Call {
  node: SyntaxNode;
  callee: SyntaxNode;
  /** With its import spelled out, such as "django.urls.path"; "" when the callee is no dotted name. */
  name: string;
}

export interface PythonHooks {
  /** Before a call is visited. A hook that visits the call itself returns its value. */
  call?(call: Call): Expression | undefined;
  /** True when the hook explains the decorator, which then counts as no other registration. */
  decorator?(decorator: Decorator, decorated: Draft): boolean;
}

export type PythonPlugin = Plugin<Walk, PythonHooks>;
