// What a call returns and what it expects, with type arguments inferred from the arguments where none are written.
import { Flag, Kind, LAST_ARGUMENT, Op, ParameterFlag, RECEIVER_TYPE } from "../facts/facts";
import { asSupertype, constructorsOf, declaredMemberOf } from "./members";
import type { Entity, SourceFile } from "./model";
import { UNDECLARED } from "./names";
import { chooseOverload } from "./overloads";
import type { Resolver } from "./resolver";
import { signaturesCalled } from "./signatures";
import {
  ANYTHING,
  type Bindings,
  type EntityValue,
  entityValue,
  foreignValue,
  type ForeignValue,
  distinctValues,
  lazy,
  type Lazy,
  NO_VALUES,
  SOMETHING_FOREIGN,
  type Value,
  type Values,
} from "./values";

/** An `Op.Call` or `Op.New`; or, with no expression, a call with unknown arguments. */
export interface CallSite {
  file: SourceFile;
  expression: number;
  bindings: Bindings | undefined;
}

interface Signature {
  file: SourceFile;
  parameters: number[];
  result: number;
  bindings: Bindings | undefined;
}

const PLACEHOLDER: Values = [{ kind: "placeholder" }];
const MAX_MATCH_DEPTH = 3;

const argumentsOf = ({ file, expression }: CallSite): number[] => file.facts.items(file.facts.list(expression));

/** The functions, types and closures behind what is called. */
function calleesOf(resolver: Resolver, values: Values, site: CallSite): Values {
  const { file } = site;
  const chosen =
    site.expression === 0
      ? values
      : chooseOverload(resolver, values, file, file.facts.list(site.expression), site.bindings).values;
  return distinctValues(resolver.content(chosen), (value) => {
    const isObject =
      value.kind === "instance" ||
      value.kind === "record" ||
      (value.kind === "entity" && value.entity.kind === Kind.Value);
    if (!isObject) return value.kind === "entity" && value.entity.has(Flag.TypeOnly) ? NO_VALUES : [value];
    const name = file.rules?.types.callMember;
    return name === undefined ? NO_VALUES : resolver.content(declaredMemberOf(resolver, value, name, file));
  });
}

/** `position` is that of an argument which the site may not hold. */
function overloadsMeant(resolver: Resolver, callees: Values, site: CallSite, position = -1): Values {
  if (!site.file.rules?.types.hasOverloadSignatures) return callees;
  const items = argumentsOf(site);
  const isWhole = site.expression !== 0 && position < items.length;
  return signaturesCalled(resolver, callees, isWhole ? { file: site.file, items } : undefined);
}

const isCallable = (value: Value): boolean =>
  value.kind === "callable" || (value.kind === "entity" && value.entity.kind === Kind.Function);

/** Collects what the placeholder in `patterns` stands for in `actual`. */
function match(resolver: Resolver, patterns: Values, actual: Values, from: SourceFile, depth: number): Values {
  const inside = (pattern: Value): Values => {
    const calledThrough = from.rules?.types.callMember;
    if (pattern.kind === "instance" && calledThrough && actual.some(isCallable)) {
      const signature = resolver.content(declaredMemberOf(resolver, pattern, calledThrough, from));
      return match(resolver, signature, actual, from, depth);
    }
    if (pattern.kind === "instance") {
      return distinctValues(actual, (value) => {
        const given =
          value.kind === "instance" ? asSupertype(resolver, value, pattern.type)?.[0].typeArguments : undefined;
        return distinctValues([...pattern.typeArguments.entries()], ([index, argument]) =>
          given?.[index] ? match(resolver, argument(), given[index](), from, depth + 1) : NO_VALUES,
        );
      });
    }
    if ((pattern.kind !== "callable" && pattern.kind !== "record") || !pattern.file.facts.isGeneric(pattern.expression))
      return NO_VALUES;
    const { file, expression, bindings } = pattern;
    const returned = (callee: Values): Values =>
      resultOfCall(resolver, callee, { file: from, expression: 0, bindings: undefined });
    if (pattern.kind === "callable") return match(resolver, returned([pattern]), returned(actual), from, depth + 1);
    const fields = file.facts.items(file.facts.list(expression)).filter((field) => file.facts.isGeneric(field));
    return distinctValues(fields, (field) => {
      const name = file.facts.name(field);
      const given =
        name === from.rules?.types.callMember
          ? actual
          : distinctValues(actual, (value) => declaredMemberOf(resolver, value, name, from));
      return match(resolver, resolver.contentsOf(file, field, bindings), resolver.content(given), from, depth + 1);
    });
  };
  const found =
    depth < MAX_MATCH_DEPTH ? distinctValues(patterns, inside).filter(({ kind }) => kind !== "unknown") : NO_VALUES;
  return found.length === 0 && patterns.includes(PLACEHOLDER[0]!) ? actual : found;
}

function argumentFor(
  { file: { facts } }: CallSite,
  given: readonly number[],
  position: number,
  isLast: boolean,
): number | undefined {
  const trailing = given.find((item) => facts.op(item) === Op.Named && facts.name(item) === LAST_ARGUMENT);
  return isLast && trailing !== undefined ? trailing : given[position] === trailing ? undefined : given[position];
}

/** Rows of type parameters, or of parameters. */
type Rows = readonly [file: SourceFile, rows: readonly number[]];

const parametersOf = (callee: Entity | undefined): Rows | undefined =>
  callee && [callee.file, callee.file.facts.items(callee.definition.parameters)];
const typeParametersOf = ({ file, definition }: Entity): Rows => [file, file.facts.items(definition.typeParameters)];

/** One for each type parameter. `taker` finds the parameters that take the arguments. */
function typeArgumentsOf(
  resolver: Resolver,
  [generic, declared]: Rows,
  taker: () => Rows | undefined,
  site: CallSite,
  outer?: Bindings,
): Lazy[] {
  if (declared.length === 0) return [];
  const written = resolver.lazyList(site.file, site.file.facts.extra(site.expression), site.bindings);
  if (written.length > 0) return written;
  return declared.map((parameter) =>
    lazy(() => {
      const isExtension = generic.facts.name(declared.at(-1)!) === RECEIVER_TYPE;
      const fromReceiver = isExtension ? outer?.names?.get(generic.facts.name(parameter))?.() : undefined;
      if (fromReceiver?.some(({ kind }) => kind !== "unknown")) return fromReceiver;
      const [file, parameters] = taker() ?? [];
      if (!file || !parameters) return ANYTHING;
      const names = new Map([[generic.facts.name(parameter), () => PLACEHOLDER]]);
      const bindings = { parent: outer, names, receiver: outer?.receiver };
      const given = argumentsOf(site);
      const last = parameters.at(-1);
      for (const [position, wanted] of parameters.entries()) {
        const argument = file.facts.isGeneric(wanted) ? argumentFor(site, given, position, wanted === last) : undefined;
        if (argument === undefined) continue;
        const actual = resolver.contentsOf(site.file, argument, site.bindings);
        const found = match(resolver, resolver.contentsOf(file, wanted, bindings), actual, site.file, 0);
        if (found.length > 0) return found;
      }
      return ANYTHING;
    }),
  );
}

/** What the type parameters of an extension function stand for, as far as its receiver tells. */
export function bindReceiver(
  resolver: Resolver,
  { entity, bindings }: EntityValue,
  receiver: Values,
  from: SourceFile,
): Bindings | undefined {
  const { facts } = entity.file;
  const declared = facts.items(entity.definition.typeParameters);
  const wanted = facts.operand(declared.pop()!);
  if (!facts.isGeneric(wanted)) return bindings;
  const given = declared.map((parameter) =>
    lazy(() => {
      const names = new Map([[facts.name(parameter), () => PLACEHOLDER]]);
      const pattern = resolver.contentsOf(entity.file, wanted, {
        parent: bindings,
        names,
        receiver: bindings?.receiver,
      });
      return match(resolver, pattern, receiver, from, 0);
    }),
  );
  return resolver.bind(entity, given, bindings);
}

function firstConstructor(resolver: Resolver, type: Entity): Entity | undefined {
  return constructorsOf(resolver, type).find((value) => value.kind === "entity")?.entity;
}

function signatureOf(resolver: Resolver, callee: Value, site: CallSite): Signature | undefined {
  if (callee.kind === "callable") {
    const { file, expression, bindings: outer } = callee;
    const { facts } = file;
    const parameters = facts.items(facts.list(expression));
    const declared = facts.items(facts.extra(expression)).filter((row) => facts.name(row) !== RECEIVER_TYPE);
    const given = typeArgumentsOf(resolver, [file, declared], () => [file, parameters], site, outer);
    const names = given.slice(0, declared.length).map((each, at) => [facts.name(declared[at]!), each] as const);
    const bindings = names.length > 0 ? { parent: outer, names: new Map(names), receiver: outer?.receiver } : outer;
    return { file, parameters, result: facts.operand(expression), bindings };
  }
  if (callee.kind !== "entity") return undefined;
  const taker = callee.entity.kind === Kind.Type ? firstConstructor(resolver, callee.entity) : callee.entity;
  if (taker?.kind !== Kind.Function) return undefined;
  const typeArguments = typeArgumentsOf(
    resolver,
    typeParametersOf(callee.entity),
    () => parametersOf(taker),
    site,
    callee.bindings,
  );
  const bindings =
    typeArguments.length > 0 ? resolver.bind(callee.entity, typeArguments, callee.bindings) : callee.bindings;
  const { file, definition } = taker;
  return { file, parameters: file.facts.items(definition.parameters), result: definition.value, bindings };
}

/** A foreign function can return one of the repository's types only by being generic in it. */
function staysForeign(resolver: Resolver, callee: ForeignValue, site: CallSite): boolean {
  const { file, expression, bindings } = site;
  if (!file.rules?.types.areStatic || callee.origin === UNDECLARED || file.facts.extra(expression) !== 0) return false;
  const isPlain = (value: Value): boolean =>
    value.kind === "foreign" ||
    (value.kind === "instance" && value.type.file.isPrelude && value.typeArguments.length === 0);
  return argumentsOf(site).every((argument) => resolver.contentsOf(file, argument, bindings).every(isPlain));
}

export function resultOfCall(resolver: Resolver, values: Values, site: CallSite): Values {
  const isNew = site.file.facts.op(site.expression) === Op.New;
  const callees = overloadsMeant(resolver, calleesOf(resolver, values, site), site);
  if (callees.length === 0) return ANYTHING;
  return distinctValues(callees, (callee) => {
    if (callee.kind === "foreign") {
      const made = isNew && !callee.isInstance ? [foreignValue(callee.name, callee.origin, true)] : undefined;
      return made ?? (staysForeign(resolver, callee, site) ? SOMETHING_FOREIGN : ANYTHING);
    }
    if (callee.kind === "entity" && callee.entity.kind === Kind.Type) {
      const type = callee.entity;
      return resolver.instancesOf(
        type,
        typeArgumentsOf(resolver, typeParametersOf(type), () => parametersOf(firstConstructor(resolver, type)), site),
      );
    }
    // A constructor function holds its instances' members itself.
    if (isNew && callee.kind === "entity" && callee.entity.members) return [entityValue(callee.entity, false)];
    const signature = signatureOf(resolver, callee, site);
    return signature
      ? resolver.bounded(() => resolver.contentsOf(signature.file, signature.result, signature.bindings))
      : ANYTHING;
  });
}

export function expectedArgument(resolver: Resolver, values: Values, site: CallSite, position: number): Values {
  // The call does not hold the types of all its arguments here, so it cannot choose by them.
  const callees = overloadsMeant(resolver, calleesOf(resolver, values, { ...site, expression: 0 }), site, position);
  const found = distinctValues(callees, (callee) => {
    const signature = signatureOf(resolver, callee, site);
    const last = signature?.parameters.at(-1);
    const rest = last !== undefined && signature!.file.facts.extra(last) & ParameterFlag.Rest ? last : undefined;
    const parameter = signature?.parameters.at(position) ?? rest;
    return parameter === undefined ? NO_VALUES : resolver.contentsOf(signature!.file, parameter, signature!.bindings);
  });
  return found.length > 0 ? found : ANYTHING;
}

export function receivedArgument(resolver: Resolver, callbacks: Values, position: number, from: SourceFile): Values {
  return expectedArgument(resolver, callbacks, { file: from, expression: 0, bindings: undefined }, position);
}

/** What `(this: Till) => void` gives a function as its receiver. */
export function receivedReceiver(resolver: Resolver, callbacks: Values): Values {
  const found = distinctValues(callbacks, (callback) => {
    if (callback.kind !== "callable") return ANYTHING;
    const { file, expression, bindings } = callback;
    const last = file.facts.items(file.facts.extra(expression)).at(-1);
    const isDeclared = last !== undefined && file.facts.name(last) === RECEIVER_TYPE;
    return isDeclared ? resolver.contentsOf(file, file.facts.operand(last), bindings) : ANYTHING;
  });
  return found.length > 0 ? found : ANYTHING;
}
