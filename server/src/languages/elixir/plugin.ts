// What a framework may hook into, and use, while an Elixir file is walked.
import type { Plugin } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import type { Walk } from "./walk";

export { argumentsOf, optionOf, type Walk } from "./walk";

export interface ElixirHooks {
  /** Before a call with no module is visited. True when the hook has visited it; `visitBlock` visits its `do` block. */
  macro?(node: SyntaxNode, name: string, visitBlock: () => void): boolean;
  /** After such a call is reported. `given` has the piped-in argument first. */
  call?(name: SyntaxNode, given: readonly (SyntaxNode | undefined)[]): void;
}

export type ElixirPlugin = Plugin<Walk, ElixirHooks>;
