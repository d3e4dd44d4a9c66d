// The state of one walk over a TypeScript or JavaScript file, and small questions about its nodes.
import { type Expression, foreign, member, UNKNOWN, unwrap } from "../../syntax/expressions";
import { type Draft, FactsBuilder } from "../../syntax/facts-builder";
import type { Scope } from "../../syntax/scope";
import type { SyntaxNode } from "../../syntax/tree";
import type { Decorator } from "./decorators";
import type { TypeScriptHooks } from "./plugin";

export interface ClassContext {
  type: Draft;
  /** What it extends. */
  base: Expression;
  decorators: readonly Decorator[];
  /** Null for a member whose type is declared; otherwise the field, which assignments give its type. */
  fields: Map<string, Draft | null>;
}

export class Walk extends FactsBuilder {
  hooks: readonly TypeScriptHooks[] = [];
  /** Plain JavaScript, which cannot declare a parameter optional. */
  isUntyped = false;
  /** What `this` is. */
  self: Expression = UNKNOWN;
  enclosingClass: ClassContext | undefined = undefined;
  /** What the function being visited returns, and what it is expected to. */
  returned: Expression[] = [];
  expectedResult: Expression = UNKNOWN;
  /** Where `var` declares. */
  functionScope: Scope = this.scope;
  /** The file's own top-level definitions so far, by name. */
  readonly topLevel = new Map<string, Draft>();
  /** Those of them that later assignments give a type. */
  readonly untyped = new Set<Draft>();
  /** Names that stand for a whole module. */
  readonly namespaces = new Set<string>();
  /** What the file assigns to `exports` and `module.exports`, by name. */
  readonly commonJsExports = new Map<string, Expression>();
  /** The named function being visited, whose parameters may be parts of a text. */
  helper: { parameters: readonly Expression[]; scope: Scope } | undefined = undefined;
  moduleSystem: "none" | "esm" | "commonjs" = "none";
}

export const STRING = foreign("String");
export const NUMBER = foreign("Number");
export const BOOLEAN = foreign("Boolean");
/** The member that a call of an object uses. */
export const CALL_SIGNATURE = "()";

export const arrayOf = (element: Expression): Expression => foreign("Array", [element]);
export const promiseOf = (value: Expression): Expression => foreign("Promise", [value]);
export const awaited = (value: Expression): Expression => unwrap(value, "__awaited");
export const elementOf = (collection: Expression): Expression => member(collection, "__element");

/** Without the parentheses and assertions around it that leave its type alone. */
export function bare(node: SyntaxNode): SyntaxNode {
  while ((node.type === "parenthesized_expression" || node.type === "non_null_expression") && node.firstNamed) {
    node = node.firstNamed;
  }
  return node;
}

/** Also without casts. */
export function uncast(node: SyntaxNode): SyntaxNode {
  for (node = bare(node); node.type === "as_expression" || node.type === "satisfies_expression";) {
    node = bare(node.children[0]!);
  }
  return node;
}

export function isFunction({ type }: SyntaxNode): boolean {
  return type === "arrow_function" || type === "function_expression" || type === "generator_function";
}

/** The text of a string with nothing substituted in it. */
export function literalText(node: SyntaxNode | undefined): string | undefined {
  const literal = node?.type === "string" || (node?.type === "template_string" && !node.find("template_substitution"));
  return literal ? node.text.slice(1, -1) : undefined;
}

/** A computed key is named by its text, as in `[Symbol.iterator]`. */
export function keyName(key: SyntaxNode): string {
  return literalText(key.type === "computed_property_name" ? key.firstNamed : key) ?? key.text;
}

/** `a.b.c` as text, when the node is nothing more. */
export function dottedName(node: SyntaxNode): string | undefined {
  if (node.type === "identifier" || node.type === "meta_property") return node.text;
  const object = node.type === "member_expression" ? node.get("object") : undefined;
  const head = object && dottedName(object);
  return head && `${head}.${node.get("property")?.text}`;
}

export const argumentsOf = (call: SyntaxNode): SyntaxNode[] => call.get("arguments")?.namedChildren ?? [];

/** The entry of an object literal under a key, and that entry's value. */
export const entryOf = (object: SyntaxNode | undefined, key: string): SyntaxNode | undefined =>
  object?.type === "object"
    ? object.namedChildren.find((entry) => keyName(entry.get("key") ?? entry.get("name") ?? entry) === key)
    : undefined;
export const optionOf = (object: SyntaxNode | undefined, key: string): SyntaxNode | undefined =>
  entryOf(object, key)?.get("value");

/** By their name in this file, the names that it imports from libraries such as `@nestjs/common`. */
export function namesFrom({ source }: Walk, library: RegExp): Map<string, string> {
  const names = new Map<string, string>();
  for (const [, list, specifier] of source.matchAll(/\{([\w\s,:$]*)\}\s*(?:from|=\s*require\()\s*["']([^"']*)/g)) {
    for (const item of library.test(specifier!) ? list!.split(",") : []) {
      const [name = "", local = name] = item
        .replace(/^\s*type\s/, "")
        .trim()
        .split(/\s+as\s+|\s*:\s*/);
      names.set(local, name);
    }
  }
  return names;
}
