// The user's settings. Any client may send anything, so each value is checked and a bad one keeps its default.
import { valueAt } from "../base/data";
import type { CoChangeOptions } from "../engine/engine";
import type { Comparison } from "../protocol/protocol";

export interface Settings {
  lenses: "all" | "changed" | "off";
  compare: Comparison;
  /** The highest severity of `unprotected-caller` and `untested-reach`. */
  severity: "warning" | "information" | "hint" | "off";
  depth: number;
  coChange: CoChangeOptions;
}

/** Reads the `blastRadius` section, with nested or dotted keys. */
export function readSettings(section: unknown, complain: (message: string) => void): Settings {
  function read<T>(key: string, wanted: string, accepts: (value: unknown) => boolean): T | undefined {
    const value = valueAt(section, key) ?? valueAt(section, ...key.split(".")) ?? undefined;
    if (value === undefined || accepts(value)) return value as T | undefined;
    complain(`The setting blastRadius.${key} is ${JSON.stringify(value)} but must be ${wanted}; using its default.`);
    return undefined;
  }
  const choice = <const T extends string>(key: string, ...choices: [T, ...T[]]): T =>
    read<T>(key, `one of ${choices.join(", ")}`, (value) => choices.includes(value as T)) ?? choices[0];
  const count = (key: string): number | undefined =>
    read(key, "a whole number from 1", (value) => Number.isInteger(value) && (value as number) >= 1);
  const share = (key: string): number | undefined =>
    read(key, "a number from 0 to 1", (value) => typeof value === "number" && value >= 0 && value <= 1);

  const coChange = {
    minConfidence: share("coChange.minConfidence"),
    minShared: count("coChange.minShared"),
    maxChangeset: count("coChange.maxChangeset"),
    top: count("coChange.top"),
  };
  return {
    lenses: choice("lenses", "all", "changed", "off"),
    compare: choice("compare", "uncommitted", "branch"),
    severity: choice("warnings.severity", "warning", "information", "hint", "off"),
    depth: count("warnings.depth") ?? 1,
    coChange: Object.fromEntries(Object.entries(coChange).filter(([, value]) => value !== undefined)),
  };
}
