// The state of one walk over an Elixir file. Aliases are lexical, so every module's name is spelled out here.
import type { Expression } from "../../syntax/expressions";
import { type Draft, FactsBuilder } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { aliasKey } from "./names";
import type { ElixirHooks } from "./plugin";

export interface ModuleContext {
  type: Draft;
  /** One for each name: its clauses and arities are one function. */
  functions: Map<string, Draft>;
  injected?: Draft;
  /** An `@impl` waits for the next function. */
  implementsNext: boolean;
}

export class Walk extends FactsBuilder {
  hooks: readonly ElixirHooks[] = [];
  module: ModuleContext | undefined = undefined;
  aliases = new Map<string, string>();
  /** What each alias first meant in this file; a later alias of the same name is not defined. */
  readonly aliasTargets = new Map<string, string>();
  isQuoted = false;

  fullName(written: string): string {
    const [head = "", ...rest] = written.replaceAll(/\s/g, "").split(".");
    return [head === "__MODULE__" ? (this.module?.type.name ?? "") : (this.aliases.get(head) ?? head), ...rest].join(
      ".",
    );
  }

  moduleAt(written: string): Expression {
    // An alias that now points elsewhere changes no token of its users, so they go through its definition.
    const module = this.typeName(this.fullName(written));
    return this.aliasTargets.get(written) === this.aliases.get(written) && this.aliases.has(written)
      ? this.typeName(aliasKey(written))
      : module;
  }
}

export const namesModule = (node: SyntaxNode | undefined): node is SyntaxNode & { namesModule: true } =>
  node !== undefined &&
  (node.type === "alias" || (node.end - node.start < 200 && /^__MODULE__(\.[A-Z][\w.]*)?$/.test(node.text)));

export const argumentsOf = (call: SyntaxNode): SyntaxNode[] => call.find("arguments")?.namedChildren ?? [];

export function optionOf(call: SyntaxNode, key: string): SyntaxNode | undefined {
  const pairs = argumentsOf(call).at(-1);
  return pairs?.type === "keywords"
    ? pairs.namedChildren.find((pair) => pair.get("key")?.text.trim() === `${key}:`)?.get("value")
    : undefined;
}
