// The state of one walk over a C# file.
import { type Expression, firstOf, member, moduleNamed, UNKNOWN } from "../../syntax/expressions";
import { type Draft, FactsBuilder } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import type { CSharpHooks } from "./plugin";

export interface TypeContext {
  /** Where its members are defined: the type, or for a partial one an extension of all its parts. */
  holder: Draft;
  itself: Expression;
  /** The first type after its colon, which may be its base class. */
  base: Expression;
  isInterface: boolean;
}

export class Walk extends FactsBuilder {
  hooks: readonly CSharpHooks[] = [];
  enclosing: TypeContext | undefined = undefined;
  /** The namespace being visited and those around it, innermost first, ending with the global one. */
  namespaces = [""];
  expectedResult = UNKNOWN;

  /** `a.b.name`, where `a.b` may also be a namespace, absolute or relative. */
  qualified(path: readonly string[] | undefined, key: string, otherwise: Expression): Expression {
    if (!path || this.scope.find(path[0]!) || !/^\p{Lu}/u.test(path[0]!)) return otherwise;
    const inNamespaces = this.namespaces.map((outer) =>
      member(moduleNamed([outer, ...path].filter(Boolean).join(".")), key),
    );
    return firstOf([...inNamespaces, otherwise]);
  }
}

export const hasModifier = (node: SyntaxNode, ...names: string[]): boolean =>
  node.children.some((child) => child.type === "modifier" && names.includes(child.text));
