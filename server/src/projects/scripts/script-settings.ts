// Reads a configuration file that is JavaScript or TypeScript, and never runs it. Starting the parser would be much of a
// short run, so what a text says is kept in the cache.
import { CacheFile } from "../../base/cache-file";
import type { FileView } from "../../repository/types";
import { areParsersReady, parserFor, withParsers } from "../../syntax/parser";
import { ParseTimeout, withinTime } from "../../syntax/time-limit";
import { readSettings } from "../settings-files";
import { evaluateScript, type ScriptSettings } from "./evaluate";
import { Computed } from "./literals";

const BUILD = process.env.BLAST_RADIUS_EXTRACTOR_BUILD ?? `source-${process.pid}`;
const KEPT_SCRIPTS = 1000;
/** Constants that each spread the next several times multiply without bound. */
const MAX_EVALUATION_MILLISECONDS = 1000;
/** How a Computed is told from an object in the cache. */
const COMPUTED = "\0computed";

/** By text. A failure may cost the parser, and trying again after each restart would never end. */
const failures = new Map<string, unknown>();

/** Of a file that is missing or cannot be read, everything counts as computed. */
export function readScriptSettings(view: FileView, path: string): ScriptSettings {
  const grammar = path.endsWith("x") ? "tsx" : "typescript";
  const read = (text: string): ScriptSettings | undefined => {
    const cache = new CacheFile("scripts", [BUILD, grammar, text], KEPT_SCRIPTS);
    const cached = cache.read();
    if (cached) return decode(cached.toString());
    if (failures.has(text)) throw failures.get(text);
    if (!areParsersReady()) {
      view.readAgainAfter?.(withParsers(() => {}));
      return undefined;
    }
    const encoded = evaluate(text, grammar);
    cache.write(Buffer.from(encoded));
    return decode(encoded);
  };
  return readSettings(view, path, read) ?? { exported: new Computed(), mentions: [], places: [] };
}

function evaluate(text: string, grammar: string): string {
  try {
    const { root } = parserFor(grammar)(text);
    return withinTime(MAX_EVALUATION_MILLISECONDS, () => encode(evaluateScript(root)));
  } catch (error) {
    failures.set(text, error instanceof ParseTimeout ? new Error("it takes too long to read") : error);
    throw failures.get(text);
  }
}

const encode = (settings: ScriptSettings): string =>
  JSON.stringify(settings, (_, value: unknown) => (value instanceof Computed ? { [COMPUTED]: value.strings } : value));

const decode = (json: string): ScriptSettings =>
  JSON.parse(json, (_, value: { [COMPUTED]?: string[] } | null) =>
    value?.[COMPUTED] ? new Computed(value[COMPUTED]) : value,
  ) as ScriptSettings;
