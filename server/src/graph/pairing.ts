// Says which definition in one version of a file is which in another. Positions play no part.
import { append } from "../base/collections";
import type { Definition, Facts } from "../facts/facts";
import { qualifiedNamesOf } from "./identity";

export const UNPAIRED = -1;

/** A wildcard has no name, so only an equal one is the same. */
const keysOf = (facts: Facts): string[] =>
  qualifiedNamesOf(facts).map((qualified, index) => {
    const { name, shapeHash } = facts.definitions[index]!;
    return name === "*" ? `${qualified} ${shapeHash}` : qualified;
  });

/** Definitions that share a name, such as overloads, pair by the first of these that holds. */
const LIKENESS: ((a: Definition, b: Definition) => boolean)[] = [
  (a, b) => a.signatureHash === b.signatureHash && a.bodyHash === b.bodyHash && a.shapeHash === b.shapeHash,
  (a, b) => a.signatureHash === b.signatureHash,
  (a, b) => a.bodyHash === b.bodyHash,
  () => true,
];

/** For each definition of `after`, its index in `before`, or UNPAIRED. */
export function pairDefinitions(before: Facts, after: Facts): number[] {
  const waiting = new Map<string, number[]>();
  for (const [index, key] of keysOf(before).entries()) append(waiting, key, index);
  const keys = keysOf(after);
  const pairs = keys.map(() => UNPAIRED);
  for (const isAlike of LIKENESS) {
    for (const [index, key] of keys.entries()) {
      const candidates = pairs[index] === UNPAIRED ? waiting.get(key) : undefined;
      const at = candidates?.findIndex((other) => isAlike(before.definitions[other]!, after.definitions[index]!)) ?? -1;
      if (at >= 0) pairs[index] = candidates!.splice(at, 1)[0]!;
    }
  }
  return pairs;
}
