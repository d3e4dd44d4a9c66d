// Whether a call's arguments fit a function's parameters, by count and keyword.
import { EMPTY_LIST, type Facts, LAST_ARGUMENT, Op, ParameterFlag, TYPE_ARGUMENT } from "../facts/facts";
import type { Entity } from "./model";

export interface Arguments {
  positional: number;
  keywords: string[];
  /** Some are spread, so their number is unknown. */
  spread: boolean;
  /** How many type arguments are written, where overloads may differ in that alone. */
  types?: number;
}

export function argumentsIn(facts: Facts, list: number): Arguments {
  const given: Arguments = { positional: 0, keywords: [], spread: false };
  for (const item of facts.items(list)) {
    if (facts.op(item) === Op.Spread) given.spread = true;
    else if (facts.op(item) === Op.TypeParameter && facts.name(item) === TYPE_ARGUMENT)
      given.types = (given.types ?? 0) + 1;
    else if (facts.op(item) === Op.Named) given.keywords.push(facts.name(item));
    else given.positional++;
  }
  return given;
}

const counted = (count: number): string => `${count} argument${count === 1 ? "" : "s"}`;
const VARIADIC = ParameterFlag.Rest | ParameterFlag.KeywordRest;

/** Why the arguments do not fit; undefined when they do, or may. */
export function misfit(callee: Entity, given: Arguments, toleratesSurplus = false): string | undefined {
  if (given.spread) return undefined;
  const { facts } = callee.file;
  const parameters = facts
    .items(callee.definition.parameters)
    .map((row) => ({ name: facts.name(row), flags: facts.extra(row) }));
  const takes = (flag: ParameterFlag): boolean => parameters.some(({ flags }) => flags & flag);
  const positional = parameters.filter(({ flags }) => !(flags & (VARIADIC | ParameterFlag.KeywordOnly)));
  if (given.positional > positional.length && !takes(ParameterFlag.Rest) && !toleratesSurplus) {
    const keywordOnly = parameters.find(
      ({ name, flags }) => flags & ParameterFlag.KeywordOnly && !given.keywords.includes(name),
    );
    if (keywordOnly) return `${keywordOnly.name} must now be passed by keyword`;
    return `it takes at most ${counted(positional.length)}, and this call passes ${given.positional}`;
  }
  const filled = positional.slice(0, given.positional);
  for (const keyword of given.keywords) {
    const match =
      keyword === LAST_ARGUMENT
        ? parameters.at(-1)
        : parameters.find(
            ({ name, flags }) => name === keyword && !(flags & (VARIADIC | ParameterFlag.PositionalOnly)),
          );
    if (keyword === LAST_ARGUMENT && (!match || filled.includes(match)))
      return `it takes at most ${counted(parameters.length)}, and this call passes ${given.positional + given.keywords.length}`;
    if (match && filled.includes(match)) return `this call passes ${keyword} twice`;
    if (match) filled.push(match);
    else if (!takes(ParameterFlag.KeywordRest)) return `it takes no keyword ${keyword}`;
  }
  const missing = parameters.find(
    (each) => !(each.flags & (VARIADIC | ParameterFlag.Optional)) && !filled.includes(each),
  );
  return missing && `this call does not pass ${missing.name || `argument ${parameters.indexOf(missing) + 1}`}`;
}

/** A parameter's type as it is written, or "" for one that any type may override. */
export function writtenType(facts: Facts, expression: number, ownTypes = EMPTY_LIST): string {
  const op = facts.op(expression);
  // A method's own type parameter is erased to its bound.
  if (op === Op.TypeParameter && facts.items(ownTypes).includes(expression))
    return writtenType(facts, facts.operand(expression));
  if (op === Op.Parameter || op === Op.Instance || op === Op.Content)
    return writtenType(facts, facts.operand(expression), ownTypes);
  if (op === Op.FirstOf && facts.lists[facts.list(expression)] === 1)
    return writtenType(facts, facts.items(facts.list(expression))[0]!);
  if (op === Op.Foreign && facts.list(expression) !== EMPTY_LIST) {
    const element = writtenType(facts, facts.items(facts.list(expression))[0]!);
    return element && `${facts.name(expression)} of ${element}`;
  }
  return op === Op.Free || op === Op.Member || op === Op.Foreign || op === Op.FirstOf ? facts.name(expression) : "";
}

/** Among overloads, whether one method overrides the other. */
export function sameParameters(a: Entity, b: Entity): boolean {
  const [first, second] = [a, b].map(({ file, definition }) =>
    file.facts.items(definition.parameters).map((row) => writtenType(file.facts, row, definition.typeParameters)),
  ) as [string[], string[]];
  return (
    first.length === second.length && first.every((type, index) => !type || !second[index] || type === second[index])
  );
}
