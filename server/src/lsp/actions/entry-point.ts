// Adds a file to `entry_points` in the configuration, keeping its comments and layout. TOML has many ways to write
// the same thing, so each likely place is tried, and one counts only if the result parses to exactly what is wanted.
import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { appendTo, type Insertion, type ReadFile } from "./insertion";

type Table = Record<string, unknown>;

function parsed(text: string): Table | undefined {
  try {
    // Plain objects, so that two results compare by content alone.
    return JSON.parse(JSON.stringify(parse(text))) as Table;
  } catch {
    return undefined;
  }
}

/** A new `.blast-radius.toml` would hide the settings in a `.kimun.toml`. */
function configurationFile(read: ReadFile): string {
  const usesKimun = read(".blast-radius.toml") === undefined && parsed(read(".kimun.toml") ?? "")?.impact;
  return usesKimun ? ".kimun.toml" : ".blast-radius.toml";
}

/** Undefined when the configuration does not parse, or lists the file already. */
export function declareEntryPoint(entryPoint: string, read: ReadFile): Insertion | undefined {
  const file = configurationFile(read);
  const text = read(file) ?? "";
  const before = parsed(text);
  const impact = (before?.impact ?? {}) as Table;
  const listed = impact.entry_points ?? [];
  const glob = entryPoint.replace(/[\\*?[\]{}()!]/g, "\\$&");
  if (!before || !Array.isArray(listed) || listed.includes(glob)) return undefined;

  const entry = JSON.stringify(glob);
  const after = (pattern: RegExp, addition: (match: RegExpExecArray) => string): Insertion[] =>
    [...text.matchAll(pattern)].map((match) => ({
      file,
      offset: match.index + match[0].length,
      text: addition(match),
    }));
  const candidates = [
    ...after(/entry_points["']?\s*=\s*\[(?=\s*\])/g, () => entry),
    ...after(/entry_points["']?\s*=\s*\[[^\S\n]*(?:#.*)?\r?\n([ \t]*)/g, ([, indent]) => `${entry},\n${indent}`),
    ...after(/entry_points["']?\s*=\s*\[/g, () => `${entry}, `),
    ...after(/^[ \t]*\[\s*["']?impact["']?\s*\].*/gm, () => `\nentry_points = [${entry}]`),
    ...after(/impact\s*=\s*\{/g, () => ` entry_points = [${entry}],`),
    appendTo(file, text, `[impact]\nentry_points = [${entry}]\n`),
    { file, offset: 0, text: `impact.entry_points = [${entry}]\n` },
  ];
  const wanted = { ...before, impact: { ...impact, entry_points: [glob, ...(listed as unknown[])] } };
  return candidates.find(({ offset, text: addition }) =>
    isDeepStrictEqual(parsed(text.slice(0, offset) + addition + text.slice(offset)), wanted),
  );
}
