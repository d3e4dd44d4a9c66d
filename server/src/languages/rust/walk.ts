// The state of one walk over a Rust file, and small questions about its nodes.
import { content, type Expression, foreign, member, named, record, resultOf, UNKNOWN } from "../../syntax/expressions";
import { type Draft, FactsBuilder } from "../../syntax/facts-builder";
import type { Parse } from "../../syntax/parser";
import type { Scope } from "../../syntax/scope";
import type { SyntaxNode } from "../../syntax/tree";
import { fieldName } from "./names";

/** The `impl`, trait or type being visited. */
export interface SelfType {
  /** A value of it. */
  value: Expression;
  /** What names it, unless it is a type parameter or has no name. */
  path: Expression | undefined;
  /** The `type X = …` lines of an `impl`. */
  associated: ReadonlyMap<string, Expression>;
}

export class Walk extends FactsBuilder {
  override runsOnLoad = false;
  /** The file, and then the inline modules around the code being visited. */
  modules: readonly Draft[] = [this.file];
  /** Set in a block: where its items are declared, which unlike its variables are in scope throughout it. */
  itemScope: Scope | undefined = undefined;
  self: SelfType = { value: UNKNOWN, path: undefined, associated: new Map() };
  /** The `macro_rules` being visited. */
  macro: Draft | undefined = undefined;
  /** Names that stand for a module of the standard library, or of a crate that has types like its own. */
  readonly standardModules = new Set([
    "std",
    "core",
    "alloc",
    "anyhow",
    "eyre",
    "tokio",
    "parking_lot",
    "once_cell",
    "indexmap",
    "hashbrown",
    "rustc_hash",
    "smallvec",
  ]);
  /** The first segment of the path that each name was imported by, where that may be a crate. */
  readonly origins = new Map<string, string>();
  lastFunction: Draft | undefined = undefined;
  /** The types that the file declares. */
  readonly declaredTypes = new Set<string>();
  /** The first segments of paths that have been reported as loaded. */
  readonly loaded = new Set<string>();
  private readonly macroArguments = new Map<string, Expression[]>();

  constructor(
    source: string,
    readonly parse: Parse,
  ) {
    super(source);
  }

  /** All that this file passes to a macro at one position. Later invocations add to the list. */
  passedTo(macro: string, position: number): Expression[] {
    const key = `${macro} ${position}`;
    return this.macroArguments.get(key) ?? this.macroArguments.set(key, []).get(key)!;
  }

  /** What `self` is in the methods that a macro writes: the types whose `impl`s in this file invoke it. */
  receiversOf(macro: string): Expression[] {
    return this.passedTo(macro, -1);
  }
}

export const STRING = foreign("str");
export const BOOLEAN = foreign("bool");

export const fieldOf = (value: Expression, name: string | number): Expression =>
  content(member(value, fieldName(name)));
/** What `Some` or `Ok` holds. */
export const outputOf = (value: Expression): Expression => fieldOf(value, "__output");
export const elementOf = (collection: Expression): Expression =>
  outputOf(resultOf(resultOf(collection, "into_iter"), "next"));
export const sequenceOf = (element: Expression): Expression => foreign("Vec", [element]);
export const tupleOf = (items: readonly Expression[]): Expression =>
  record(items.map((item, position) => named(fieldName(position), item)));

export const isAttribute = ({ type }: SyntaxNode): boolean =>
  type === "attribute_item" || type === "inner_attribute_item";
/** The named children that are not attributes. */
export const partsOf = (node: SyntaxNode | undefined): SyntaxNode[] =>
  node?.children.filter((child) => child.named && !isAttribute(child)) ?? [];
export const nameOf = ({ text }: SyntaxNode): string => (text.startsWith("r#") ? text.slice(2) : text);
