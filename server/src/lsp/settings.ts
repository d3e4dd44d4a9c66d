// The user's settings. Any client may send anything, so each value is checked and a bad one keeps its default.
import * as v from "valibot";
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

const COUNT = v.pipe(v.number(), v.integer(), v.minValue(1));
const SHARE = v.pipe(v.number(), v.minValue(0), v.maxValue(1));

/** Reads the `blastRadius` section, with nested or dotted keys. */
export function readSettings(section: unknown, complain: (message: string) => void): Settings {
  function read<T>(key: string, schema: v.GenericSchema<T>, wanted: string): T | undefined {
    const value = valueAt(section, key) ?? valueAt(section, ...key.split(".")) ?? undefined;
    if (v.is(v.optional(schema), value)) return value;
    complain(`The setting blastRadius.${key} is ${JSON.stringify(value)} but must be ${wanted}; using its default.`);
    return undefined;
  }
  const choice = <const T extends string>(key: string, ...choices: [T, ...T[]]): T =>
    read<T>(key, v.picklist(choices), `one of ${choices.join(", ")}`) ?? choices[0];
  const count = (key: string): number | undefined => read(key, COUNT, "a whole number from 1");

  const coChange = {
    minConfidence: read("coChange.minConfidence", SHARE, "a number from 0 to 1"),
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
