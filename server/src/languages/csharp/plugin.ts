// What a framework may hook into, and use, while a C# file is walked.
import type { Expression } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { Plugin } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import type { Walk } from "./walk";

export type { Walk } from "./walk";

export interface CSharpHooks {
  /** After the header of a type or a method is visited. A hook that explains its attributes gives it an `entry`. */
  declaration?(node: SyntaxNode, draft: Draft): void;
  /** After a call is visited. `name` is without its type arguments, which are `types`. */
  call?(node: SyntaxNode, name: SyntaxNode, types: readonly Expression[]): void;
}

export type CSharpPlugin = Plugin<Walk, CSharpHooks>;
