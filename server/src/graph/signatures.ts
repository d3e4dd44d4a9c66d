// Picks among the overload signatures of one function, by the number of arguments and by literal strings.
import { Flag, Kind, Op, ParameterFlag } from "../facts/facts";
import type { Entity, SourceFile } from "./model";
import type { Resolver } from "./resolver";
import { distinctValues, type Value, type Values } from "./values";

/** The arguments of a call, as expressions of `file`. */
export interface Given {
  file: SourceFile;
  items: readonly number[];
}

const literalIn = ({ facts }: SourceFile, expression: number | undefined): string | undefined =>
  expression !== undefined && facts.op(expression) === Op.Text && facts.list(expression) === 0
    ? facts.name(expression)
    : undefined;

/** The texts that `values` are, if all are known. */
export function literalsAmong(values: Values): string[] | undefined {
  const texts = values.flatMap((value) => {
    const text = value.kind === "instance" || value.kind === "foreign" ? value.text : undefined;
    return (text && literalIn(text.file, text.expression)) ?? [];
  });
  return texts.length > 0 && texts.length === values.length ? texts : undefined;
}

function parametersOf(signature: Value): [SourceFile, number[]] | undefined {
  if (signature.kind === "callable")
    return [signature.file, signature.file.facts.items(signature.file.facts.list(signature.expression))];
  if (signature.kind !== "entity") return undefined;
  const { file, definition } = signature.entity;
  return [file, file.facts.items(definition.parameters)];
}

const enum Fit {
  No,
  Maybe,
  /** `on(name: "close", …)` for the call `on("close", …)`. */
  ByLiteral,
}

function fitOf(signature: Value, given: Given): Fit {
  const [file, parameters] = parametersOf(signature) ?? [];
  if (!file || !parameters) return Fit.Maybe;
  const flags = parameters.map((row) => file.facts.extra(row));
  const isTooMany = given.items.length > flags.length && !flags.some((each) => each & ParameterFlag.Rest);
  if (isTooMany || flags.slice(given.items.length).includes(ParameterFlag.None)) return Fit.No;
  const wanted = literalIn(file, parameters[0] && file.facts.operand(parameters[0]));
  const written = literalIn(given.file, given.items[0]);
  return wanted === undefined || written === undefined ? Fit.Maybe : wanted === written ? Fit.ByLiteral : Fit.No;
}

/** All of them when none fits. */
function fitting(signatures: Values, given: Given | undefined): Values {
  if (!given || given.items.some((item) => given.file.facts.op(item) === Op.Spread)) return signatures;
  const fits = signatures.map((signature) => fitOf(signature, given));
  const best: Fit = Math.max(...fits);
  return signatures.filter((_, at) => fits[at] === best);
}

const declarerOf = (value: Value): Entity | undefined =>
  value.kind === "entity" && value.entity.kind === Kind.Function && value.entity.has(Flag.Abstract)
    ? value.entity.parent
    : undefined;

/** `callees`, with each overloaded function replaced by those of its signatures that the call may mean. */
export function signaturesCalled(resolver: Resolver, callees: Values, given: Given | undefined): Values {
  return distinctValues(callees, (callee) => {
    if (callee.kind !== "entity" || callee.entity.kind !== Kind.Function) return [callee];
    const { file, definition, name } = callee.entity;
    const declarer = declarerOf(callee);
    if (declarer && callees.length > 1) {
      const isNamesake = (other: Value): boolean =>
        other.kind === "entity" && other.entity.name === name && declarerOf(other) === declarer;
      return fitting(callees.filter(isNamesake), given).includes(callee) ? [callee] : [];
    }
    const written = file.facts.items(definition.supertypes).filter((row) => file.facts.op(row) === Op.Function);
    if (written.length === 0) return [callee];
    return fitting(
      distinctValues(written, (row) => resolver.evaluate(file, row, callee.bindings)),
      given,
    );
  });
}
