// The state of one walk over a Java or Kotlin file, and what both write in the same way.
import { Flag, Kind, Use } from "../../facts/facts";
import {
  closure,
  content,
  type Expression,
  foreign,
  instance,
  member,
  moduleNamed,
  named,
  record,
  typeParameter,
  UNKNOWN,
} from "../../syntax/expressions";
import { type Draft, FactsBuilder, type Range } from "../../syntax/facts-builder";
import { Scope } from "../../syntax/scope";
import type { SyntaxNode } from "../../syntax/tree";
import type { JvmHooks } from "./plugin";
import { ARRAY, CALL_SIGNATURE, ELEMENT } from "./prelude";
import { splitQualified } from "./rules";
import type { Annotation } from "./texts";

export const [STRING, INT, BOOLEAN] = [foreign("String"), foreign("int"), foreign("boolean")];
export const arrayOf = (element: Expression): Expression => foreign(ARRAY, [element]);
export const elementOf = (collection: Expression): Expression => content(member(collection, ELEMENT));

/** What a class has, as far as the code inside it needs to know. */
export interface ClassContext {
  type: Draft;
  outer: ClassContext | undefined;
  /** The class that it extends, as a type. */
  base: Expression;
  methods: Draft[];
  hasTests: boolean;
}

export interface Declaration {
  draft: Draft;
  /** Its own, then those of its parameters. */
  annotations: Annotation[];
  scope: Scope;
}

export class JvmWalk extends FactsBuilder {
  readonly annotated: Declaration[] = [];
  hooks: readonly JvmHooks[] = [];
  enclosing: ClassContext | undefined = undefined;
  /** What the function being visited is declared to return. */
  expectedResult = UNKNOWN;

  /** Gives the definition being visited its annotations, or those of one of its parameters. */
  annotate(annotations: Annotation[]): void {
    const last = this.annotated.at(-1);
    if (last?.draft === this.current) last.annotations.push(...annotations);
    else this.annotated.push({ draft: this.current, annotations, scope: this.scope });
  }

  /** A name is in scope from its declaration on, so each opens a scope. */
  declare(name: string, value: Expression): void {
    this.scope = new Scope(this.scope, this.scope.container);
    this.scope.declare(name, value);
  }

  /** Declares all the names first, since a bound may mention any of them. */
  declareTypeParameters(bounds: readonly [name: string, bound: () => Expression][]): Expression[] {
    const locals = bounds.map(([name]) => this.scope.declare(name, undefined, { type: true }));
    return bounds.map(([name, bound], at) => (locals[at]!.values[0] = typeParameter(name, bound())));
  }

  /** A name that starts with its package. */
  qualified(parts: readonly string[], isWholePackage = false): Expression {
    const [packageName, names] = splitQualified(parts, isWholePackage);
    return names.reduce(member, moduleNamed(packageName));
  }

  /** A type's name, which may have a package or outer types before it. */
  typeNamed(parts: readonly string[]): Expression {
    const [first = "", ...rest] = parts;
    return rest.length > 0 && /^\p{Ll}/u.test(first)
      ? this.qualified(parts)
      : rest.reduce(member, this.typeName(first));
  }

  /** Static initialisers run when something in their file is first used, not when it is imported. */
  initialisesFile(at: Range): void {
    if (!(this.current.flags & Flag.Local)) this.refer(Use.Load, this.definition(this.file), at);
  }

  /** Visits code that a call is given. It is not merely stored, since the call may run it. */
  passing<T>(visit: () => T): T {
    const { stores } = this;
    this.stores = false;
    const result = visit();
    this.stores = stores;
    return result;
  }

  /** Visits the members of a class. Only what is static runs on load, and says so itself. */
  inClass(type: Draft, base: Expression, visit: (context: ClassContext) => void): ClassContext {
    const context: ClassContext = { type, outer: this.enclosing, base, methods: [], hasTests: false };
    this.enclosing = context;
    this.within(type, () => {
      if (!(type.flags & Flag.Local)) this.runsOnLoad = false;
      this.initialisesFile(type.at);
      visit(context);
    });
    this.enclosing = context.outer;
    if (context.outer && context.hasTests) context.outer.hasTests = true;
    return context;
  }

  /** Visits a class's header, which is the class's own code but does not see its members. */
  inHeaderOf<T>(type: Draft, visit: () => T): T {
    const { owner, runsOnLoad } = this;
    if (!(type.flags & Flag.Local)) [this.owner, this.runsOnLoad] = [type, false];
    const result = visit();
    [this.owner, this.runsOnLoad] = [owner, runsOnLoad];
    return result;
  }

  /** A constant with a body is a subclass with one instance, so that its methods are functions of their own. */
  enumConstant(
    name: string,
    at: Range,
    node: SyntaxNode,
    enumType: Draft,
    hasBody: boolean,
    make: (type: Expression) => void,
  ): Draft {
    const type = this.definition(enumType);
    const flags = hasBody ? Flag.Static | Flag.MembersInScope | Flag.MayRunOnLoad : Flag.Static;
    const constant = this.define({ name, kind: hasBody ? Kind.Type : Kind.Value, at, node, flags });
    if (hasBody) constant.supertypes.push(instance(type));
    else constant.value = instance(type);
    this.initialiser(constant, true, () => {
      this.initialisesFile(at);
      make(type);
    });
    return constant;
  }

  /** Visits an initialiser of `draft`, which runs on load if that is static. */
  initialiser<T>(draft: Draft, isStatic: boolean, visit: () => T): T {
    return this.within(draft, () => {
      if (!(draft.flags & Flag.Local)) this.runsOnLoad = isStatic;
      return visit();
    });
  }

  /** A method that the compiler writes. It uses `source`, so that a change to that reaches its callers. */
  generate(
    name: string,
    source: Draft,
    parameters: readonly Expression[],
    value: Expression,
    flags = Flag.None,
  ): Draft {
    const at = { start: source.at.start, end: source.at.start };
    const draft = this.define({ name, kind: Kind.Function, at, value, flags });
    draft.parameters = parameters;
    this.within(draft, () => this.refer(Use.Value, this.definition(source), source.at));
    return draft;
  }

  /** A lambda can stand for an interface with one abstract method, and takes its parameters' types from that. */
  offerAsLambda({ type, methods }: ClassContext): void {
    const [only, ...more] = methods.filter(({ flags, name }) => flags & Flag.Abstract && name !== "equals");
    if (only && more.length === 0)
      type.supertypes.push(record([named(CALL_SIGNATURE, closure(only.parameters, only.value))]));
  }
}
