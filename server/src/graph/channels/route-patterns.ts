// Matches a requested path against a route's pattern, in the spelling of any supported framework.
import { RUNTIME_TEXT } from "../../facts/channels";

/** `*`, `*name`, `{path:path}`, `{rest...}`, `{*rest}`, `<path:p>`, `[...slug]`, `:rest*`. */
const REST = /^(\*.*|\{\w*(:path|\.\.\.|:\.[*+])\}|\{\*.*\}|<path:.*>|\[+\.\.\..*\]|:\w+[*+]|\(\.\*\))$/;
/** `:id`, `{id}`, `<int:id>`, `[id]`, `(?P<id>…)`, also as part of a segment. */
const PARAMETER = /[:{<[(*]/;
const OPTIONAL = /\?$|\?\}$/;

export const segmentsOf = (path: string): string[] =>
  path.split("/").filter((segment) => segment !== "" && segment !== "{$}");

/** How many segments matched literally, or undefined. A segment written at run time matches only a parameter. */
export function matchPath(pattern: readonly string[], requested: readonly string[]): number | undefined {
  let literal = 0;
  for (const [index, segment] of pattern.entries()) {
    if (REST.test(segment)) return literal - 0.5;
    const given = requested[index];
    if (given === undefined) return pattern.slice(index).every((each) => OPTIONAL.test(each)) ? literal : undefined;
    if (PARAMETER.test(segment)) continue;
    if (given !== segment || given.includes(RUNTIME_TEXT)) return undefined;
    literal++;
  }
  return requested.length === pattern.length ? literal : undefined;
}
