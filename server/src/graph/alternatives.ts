// Expressions whose meaning depends on what other files declare.
import { strictMemberOf } from "./members";
import type { SourceFile } from "./model";
import type { Resolver } from "./resolver";
import { type Bindings, holdsLive, NO_VALUES, type Values } from "./values";

export function firstOf(resolver: Resolver, file: SourceFile, expression: number, bindings?: Bindings): Values {
  const { facts } = file;
  let found = NO_VALUES;
  for (const alternative of facts.items(facts.list(expression))) {
    const values = resolver.evaluate(file, alternative, bindings);
    found = found.length === 0 ? values : [...found, ...values];
    if (holdsLive(values)) break;
  }
  return found;
}

export function ifHas(resolver: Resolver, file: SourceFile, expression: number, bindings?: Bindings): Values {
  const { facts } = file;
  const has = resolver
    .held(file, facts.operand(expression), bindings)
    .some((holder) => strictMemberOf(resolver, holder, facts.name(expression), file).length > 0);
  return has ? resolver.evaluate(file, facts.items(facts.list(expression))[0]!, bindings) : NO_VALUES;
}
