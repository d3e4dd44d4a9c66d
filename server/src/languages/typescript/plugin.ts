// What a framework may hook into, and use, while a TypeScript or JavaScript file is walked.
import type { Expression } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { Plugin } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import type { Decorator } from "./decorators";
import type { ClassContext, Walk } from "./walk";

export { type Decorator } from "./decorators";
export { noteProvider } from "./providers";
export { looksLikePath, namedBy, textIn } from "./texts";
export { expression, use } from "./expressions";
export { denoted } from "./narrowing";
export { statement } from "./statements";
export {
  argumentsOf,
  bare,
  type ClassContext,
  dottedName,
  entryOf,
  isFunction,
  literalText,
  namesFrom,
  optionOf,
  uncast,
  type Walk,
} from "./walk";

export interface TypeScriptHooks {
  /** Before a call is visited. A hook that visits the call itself returns its value. */
  call?(node: SyntaxNode, callee: SyntaxNode): Expression | undefined;
  /** After a variable is declared with an initial value. */
  variable?(name: SyntaxNode, value: SyntaxNode): void;
  /** A statement at the top level that declares nothing. True when the hook has visited it. */
  statement?(node: SyntaxNode): boolean;
  /** After an exported declaration. */
  exported?(draft: Draft): void;
  /** Before an object literal is visited. */
  object?(node: SyntaxNode): void;
  /** A class with decorators. True when the hook explains them, so that loading its file does not make it. */
  type?(draft: Draft, decorators: readonly Decorator[]): boolean;
  /** After the members of any class. */
  afterType?(context: ClassContext): void;
  /** True for a library's interface whose methods the hook accounts for, so that the library may call no others. */
  knowsInterface?(name: string): boolean;
  /** A member of a class. True when the hook explains its decorators, so that it does not run implicitly. */
  member?(draft: Draft, decorators: readonly Decorator[], context: ClassContext): boolean;
}

export type TypeScriptPlugin = Plugin<Walk, TypeScriptHooks>;
