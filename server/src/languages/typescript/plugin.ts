// What a framework may hook into, and use, while a TypeScript or JavaScript file is walked.
import type { Expression } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { Plugin } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import type { Walk } from "./walk";

export { expression, use } from "./expressions";
export { denoted } from "./narrowing";
export { argumentsOf, bare, dottedName, entryOf, isFunction, literalText, optionOf, uncast, type Walk } from "./walk";

export interface TypeScriptHooks {
  /** Before a call is visited. A hook that visits the call itself returns its value. */
  call?(node: SyntaxNode, callee: SyntaxNode): Expression | undefined;
  /** After a variable is declared with an initial value. */
  variable?(name: SyntaxNode, value: SyntaxNode): void;
  /** After an exported declaration. */
  exported?(draft: Draft): void;
  /** A member of a class. True when the hook explains its decorators, so that it does not run implicitly. */
  member?(draft: Draft, decorators: readonly SyntaxNode[], classDecorators: readonly SyntaxNode[]): boolean;
}

export type TypeScriptPlugin = Plugin<Walk, TypeScriptHooks>;
