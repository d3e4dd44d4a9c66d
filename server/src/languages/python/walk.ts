// The state of one walk over a Python file, and small questions about its nodes.
import {
  content,
  dotted,
  type Expression,
  foreign,
  member,
  named,
  record,
  resultOf,
  spread,
  union,
  unwrap,
} from "../../syntax/expressions";
import { type Draft, FactsBuilder } from "../../syntax/facts-builder";
import type { Parse } from "../../syntax/parser";
import type { Scope } from "../../syntax/scope";
import type { SyntaxNode } from "../../syntax/tree";
import type { Decorator } from "./decorators";
import type { PythonHooks } from "./plugin";

/** A module or a class: what is assigned in its body is a definition. */
export class Namespace {
  /** The last definition of each name so far. */
  readonly members = new Map<string, Draft>();
  /** Values whose type is written, so that assignments add nothing to it. */
  readonly annotated = new Set<Draft>();
  /** What functions assign to its names, through `self` or `global`. */
  readonly assigned: { name: SyntaxNode; value: Expression; isDeclared: boolean }[] = [];
  /** The `@overload` signatures that wait for their implementation. */
  overloads: SyntaxNode[] = [];
  /** The type variables that a class binds. */
  readonly typeVariables = new Set<string>();
  decorators: readonly Decorator[] = [];
  /** A class that a test runner collects. */
  holdsTests = false;

  constructor(
    readonly draft: Draft,
    /** The names of the pytest fixtures in its body. */
    readonly fixtures: ReadonlySet<string>,
  ) {}
}

/** A function's body. */
export class Frame {
  readonly returned: Expression[] = [];
  readonly yielded: Expression[] = [];
  readonly globals = new Set<string>();
  readonly nonlocals = new Set<string>();
  /** How many conditions and loops surround the code being visited. */
  branchDepth = 0;

  constructor(
    /** Where a name is declared when it is first assigned. */
    readonly scope: Scope,
    /** Every parameter of this function and of those around it. */
    readonly parameters: ReadonlySet<string>,
  ) {}
}

export interface Method {
  holder: Namespace;
  /** What it calls its receiver. */
  self: string | undefined;
  receivesClass: boolean;
}

export class Walk extends FactsBuilder {
  hooks: readonly PythonHooks[] = [];
  module!: Namespace;
  /** Exactly one of these two is set: code is directly in a module or class, or else in a function. */
  namespace: Namespace | undefined = undefined;
  frame: Frame | undefined = undefined;
  method: Method | undefined = undefined;
  enclosingClass: Namespace | undefined = undefined;
  /** The dotted name that each imported name stands for. */
  readonly imported = new Map<string, string>();
  readonly importedAtTop = new Set<string>();
  /** The bound of each `TypeVar`. */
  readonly typeVariables = new Map<string, Expression>();
  /** Collects the type variables that annotations mention. */
  mentionedVariables = new Map<string, Expression>();
  /** The string that the annotation being visited was written in. */
  quotation: SyntaxNode | undefined = undefined;
  /** The type being read was visited before, so it gives no second reference. */
  isSilent = false;
  /** What a decorator registers with. That is no use of it, or loading the file would reach all that it holds. */
  registry: SyntaxNode | undefined = undefined;
  onlyChecksTypes = false;
  /** The code expects a `TypeError`, so its calls need not fit. */
  expectsMisfit = false;
  /** Names whose references are already reported. */
  readonly visited = new Set<SyntaxNode>();
  /** Values whose dotted paths are only imported, like the applications of a project. */
  readonly moduleLists = new Set<Draft>();
  hasNarrowedAttribute = false;

  constructor(
    source: string,
    readonly parse: Parse,
  ) {
    super(source);
  }

  /** A class's names are in scope in its own body, but not in its methods. */
  variable(name: string): Expression {
    const sibling = this.namespace !== this.module && !this.scope.own(name) && this.namespace?.members.get(name);
    return sibling ? this.definition(sibling) : this.name(name);
  }

  /** A dotted name with its import spelled out, such as "typing.Optional" for `t.Optional`; "" for anything else. */
  qualified(node: SyntaxNode | undefined): string {
    const name = (node && dottedName(node)) ?? "";
    const dot = name.indexOf(".");
    const origin = this.imported.get(dot < 0 ? name : name.slice(0, dot));
    return origin === undefined ? name : dot < 0 ? origin : origin + name.slice(dot);
  }
}

export const STRING = foreign("str");
export const NUMBER = foreign("int");
/** The positions of a tuple that keep a type of their own. */
const TYPED_POSITIONS = 6;

export const elementOf = (collection: Expression): Expression => resultOf(resultOf(collection, "__iter__"), "__next__");
export const awaited = (value: Expression): Expression => unwrap(value, "__awaited");
export const itemAt = (sequence: Expression, position: number): Expression =>
  content(member(sequence, `__${position}`));

export function tupleOf(items: readonly Expression[]): Expression {
  const typed = items.slice(0, TYPED_POSITIONS).map((item, position) => named(`__${position}`, item));
  return record([spread(foreign("tuple", [union(items)])), ...typed]);
}

/** Without parentheses. The grammar reads `*a.b()` as `(*a).b()`, so such a star goes too. */
export function bare(node: SyntaxNode): SyntaxNode {
  while (
    node.type === "parenthesized_expression" ||
    node.type === "type" ||
    (node.type === "list_splat" && node.field)
  ) {
    if (!node.firstNamed) break;
    node = node.firstNamed;
  }
  return node;
}

export const isStarred = (node: SyntaxNode): boolean => node.source[node.start] === "*";
export const lastName = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

/** `a.b.c` as text, when the node is nothing more. */
export function dottedName(node: SyntaxNode): string | undefined {
  if (node.type === "identifier") return node.text;
  if (node.type === "dotted_name") return node.namedChildren.map(({ text }) => text).join(".");
  const head = node.type === "attribute" ? dottedName(node.children[0]!) : undefined;
  return head && `${head}.${node.lastNamed!.text}`;
}

/** The text of a string with nothing substituted in it. */
export function literalText(node: SyntaxNode | undefined): string | undefined {
  return node?.type === "string" && !node.find("interpolation") ? (node.find("string_content")?.text ?? "") : undefined;
}

export function argumentsOf(node: SyntaxNode): SyntaxNode[] {
  const list = node.get("arguments");
  return list?.type === "argument_list" ? list.namedChildren : list ? [list] : [];
}

export const positionalArguments = (call: SyntaxNode): SyntaxNode[] =>
  argumentsOf(call).filter(({ type }) => type !== "keyword_argument");

/** What a dotted name, or the callee of a call, means. It reports no use. */
export function denoted(w: Walk, node: SyntaxNode | undefined): Expression {
  return dotted(node && dottedName(node.type === "call" ? node.children[0]! : node), (name) => w.variable(name));
}

export function keywordArgument(node: SyntaxNode, keyword: string): SyntaxNode | undefined {
  const found = argumentsOf(node).find(
    (each) => each.type === "keyword_argument" && each.get("name")?.text === keyword,
  );
  return found?.get("value");
}

export function isDocstring(statement: SyntaxNode): boolean {
  const only = statement.type === "expression_statement" && statement.children.length === 1 && statement.children[0]!;
  return only && literalText(only) !== undefined;
}
