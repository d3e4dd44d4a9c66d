// The pattern matching that package `exports`, package `imports` and tsconfig `paths` share.
import { isTable, type Table } from "../../base/data";

/** Under every condition, since source may sit behind any of them; custom and source conditions come first. */
export function targetsOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(targetsOf);
  if (!isTable(value)) return [];
  const rank = (condition: string): number =>
    /source|development/.test(condition) ? 0 : /^(import|default|node|require|module)$/.test(condition) ? 1 : 2;
  return Object.keys(value)
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((condition) => targetsOf(value[condition]));
}

/** An exact key wins, then the pattern with the longest text before its star. Undefined when no key matches. */
export function mapSubpath(table: Table, request: string): string[] | undefined {
  if (Object.hasOwn(table, request)) return targetsOf(table[request]);
  let best: { key: string; star: number } | undefined;
  for (const key in table) {
    const star = key.indexOf("*");
    if (star < 0 || star < (best?.star ?? 0) || request.length < key.length - 1) continue;
    const isBetter = !best || star > best.star || key.length > best.key.length;
    if (isBetter && request.startsWith(key.slice(0, star)) && request.endsWith(key.slice(star + 1)))
      best = { key, star };
  }
  if (!best) return undefined;
  const matched = request.slice(best.star, request.length - (best.key.length - best.star - 1));
  return targetsOf(table[best.key]).map((target) => target.replaceAll("*", () => matched));
}
