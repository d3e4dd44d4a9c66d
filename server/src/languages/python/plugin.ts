// What a framework may hook into, and use, while a Python file is walked.
import type { Expression } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { Plugin } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import type { Decorator } from "./decorators";
import type { Walk } from "./walk";

export type { Decorator } from "./decorators";
export { expression, use } from "./expressions";
export { literalTexts } from "./imports";
export { looksLikePath, textIn } from "./texts";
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
  /** The text that a call gives, where a framework knows it. It must report nothing. */
  text?(call: Call): Expression | undefined;
  /**
   * True when the hook explains the decorator. It then counts as no other registration, and its arguments run with the
   * definition, not on load.
   */
  decorator?(decorator: Decorator, decorated: Draft): boolean;
  /** Before the body of a class is visited. `bases` have their imports spelled out. */
  type?(draft: Draft, bases: readonly string[]): void;
  /** After a method is defined. */
  method?(draft: Draft): void;
  /** Before the value that a module or class assigns to a name is visited. */
  assignment?(draft: Draft, value: SyntaxNode): void;
  /** What else an imported name, given with its module, stands for. */
  imported?(name: string): Expression | undefined;
}

export type PythonPlugin = Plugin<Walk, PythonHooks>;
