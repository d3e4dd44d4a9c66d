// What a key on a channel evaluates to: texts, followed through constants, fields and helpers, and definitions.
import { RUNTIME_TEXT } from "../../facts/channels";
import { EMPTY_LIST, Kind, Op } from "../../facts/facts";
import { asSupertype } from "../members";
import type { Entity, SourceFile } from "../model";
import type { Resolver } from "../resolver";
import { entityValue, instanceValue, joined, type Values } from "../values";

export type Key = string | Entity;

/** The arguments of the call that a text is worked out for. */
export interface Given {
  file: SourceFile;
  list: number;
}

const MAX_TEXTS = 24;
const MAX_DEPTH = 12;
const COMPUTED = [RUNTIME_TEXT];

function argumentIn({ file: { facts }, list }: Given, name: string, position: number): number | undefined {
  const items = facts.items(list);
  const byKeyword = items.find((item) => facts.op(item) === Op.Named && facts.name(item) === name);
  const placed = items[position];
  return byKeyword ?? (placed === undefined || facts.op(placed) === Op.Named ? undefined : placed);
}

/** A field of a base class may be that of any subclass beside it which sets it anew. */
function withOverrides(resolver: Resolver, values: Values): Values {
  const overrides = values.flatMap((value) => {
    if (value.kind !== "entity" || value.entity.kind !== Kind.Value) return [];
    const { parent: base, name, file } = value.entity;
    if (base?.kind !== Kind.Type || file.isPrelude) return [];
    const isBelow = (type: Entity | undefined): boolean =>
      type?.kind === Kind.Type && type !== base && asSupertype(resolver, instanceValue(type), base) !== undefined;
    return file.entities.filter((each) => each.name === name && isBelow(each.parent));
  });
  return joined(
    values,
    overrides.map((each) => entityValue(each, true)),
  );
}

/** The three parts of `url.replace("alice", name)`. */
function replacementIn({ facts }: SourceFile, call: number): number[] | undefined {
  const [callee, given] = [facts.operand(call), facts.items(facts.list(call))];
  const isReplace = facts.op(callee) === Op.Member && facts.name(callee) === "replace" && given.length === 2;
  return isReplace ? [facts.operand(callee), ...given] : undefined;
}

/** Each text that an expression may have, with RUNTIME_TEXT for each part that cannot be told. Never empty. */
export function textsOf(resolver: Resolver, file: SourceFile, expression: number, given?: Given, depth = 0): string[] {
  const { facts } = file;
  const op = facts.op(expression);
  if (depth > MAX_DEPTH) return COMPUTED;
  if (op === Op.Argument) {
    const passed = given && argumentIn(given, facts.name(expression), facts.extra(expression));
    return passed === undefined ? COMPUTED : textsOf(resolver, given!.file, passed, undefined, depth + 1);
  }
  if (op === Op.Text && facts.list(expression) === EMPTY_LIST) return [facts.name(expression)];
  if (op === Op.Text) {
    const [first = "", ...rest] = facts.name(expression).split(RUNTIME_TEXT);
    return facts.items(facts.list(expression)).reduce(
      (starts, part, at) => {
        const middles = textsOf(resolver, file, part, given, depth + 1);
        const kept = starts.length * middles.length > MAX_TEXTS ? COMPUTED : middles;
        return starts.flatMap((start) => kept.map((middle) => start + middle + rest[at]));
      },
      [first],
    );
  }
  const replaced = op === Op.Call ? replacementIn(file, expression) : undefined;
  if (replaced) {
    const [whole, old, fresh] = replaced.map((part) => textsOf(resolver, file, part, given, depth + 1));
    const [isKnown, put] = [
      old!.length === 1 && !old![0]!.includes(RUNTIME_TEXT),
      fresh!.length === 1 ? fresh![0]! : RUNTIME_TEXT,
    ];
    // One language replaces the first match and another all of them.
    const results = whole!.flatMap((text) => [text.replace(old![0]!, () => put), text.replaceAll(old![0]!, () => put)]);
    return isKnown ? [...new Set(results)] : COMPUTED;
  }
  // `orders_url(7)` gives its arguments to the text that the function returns.
  const passed = op === Op.Call ? { file, list: facts.list(expression) } : given;
  const values = resolver.withNewBudget(() => withOverrides(resolver, resolver.evaluate(file, expression, undefined)));
  const texts = values.flatMap((found) => {
    // `ORDERS = api("/orders")` is followed to the call, which knows its arguments.
    const holder = found.kind === "entity" && found.entity.kind === Kind.Value ? found.entity : undefined;
    if (holder?.file.facts.op(holder.definition.value) === Op.Call)
      return textsOf(resolver, holder.file, holder.definition.value, undefined, depth + 1);
    return resolver
      .withNewBudget(() => resolver.content([found]))
      .flatMap((value) => {
        const text = value.kind === "instance" || value.kind === "foreign" ? value.text : undefined;
        return text ? textsOf(resolver, text.file, text.expression, passed, depth + 1) : COMPUTED;
      });
  });
  return texts.length === 0 || texts.length > MAX_TEXTS ? COMPUTED : [...new Set(texts)];
}

/** The definitions that an expression names, or is an instance of. */
export function definitionsOf(resolver: Resolver, file: SourceFile, expression: number): Entity[] {
  return resolver
    .withNewBudget(() => resolver.evaluate(file, expression, undefined))
    .flatMap((value) => (value.kind === "entity" ? [value.entity] : value.kind === "instance" ? [value.type] : []))
    .filter((entity) => !entity.file.isPrelude);
}

/** A constant is a key both as itself and by its text. Empty when nothing is known of the key. */
export function keysOf(resolver: Resolver, file: SourceFile, expression: number): Key[] {
  const texts = textsOf(resolver, file, expression);
  if (file.facts.op(expression) === Op.Text) return texts;
  return [...definitionsOf(resolver, file, expression), ...texts.filter((text) => text !== RUNTIME_TEXT)];
}
