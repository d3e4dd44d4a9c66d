// The value of a configuration that is a script: plain data, with a marker wherever only running it would tell.
import { isTable } from "../../base/data";

/** Stands for a value that only running the file would tell. It keeps the strings that the expression mentions. */
export class Computed {
  constructor(readonly strings: readonly string[] = []) {}
}

/** The key under which an object has a Computed value when it may have members that cannot be seen. */
export const SPREAD = "...";

/** A member of an object, which is Computed when the object is, or when a spread might supply it. */
export function memberOf(value: unknown, key: string): unknown {
  if (value instanceof Computed) return value;
  return isTable(value) ? (Object.hasOwn(value, key) ? value[key] : value[SPREAD]) : undefined;
}

export function isLiteral(value: unknown): boolean {
  if (value instanceof Computed) return false;
  return typeof value !== "object" || value === null || Object.values(value).every(isLiteral);
}

/** Every string that a value is, holds or mentions. */
export function stringsOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsOf) : [];
}
