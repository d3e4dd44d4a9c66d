// Pairs deleted files with added ones by git's rule: the same content, or at least half of it.
// It is done here because git cannot see the rename of a file whose new name is untracked.
import { pacer } from "../base/pacer";
import { compareText, fileNameOf } from "../base/paths";

export interface RenameCandidate {
  path: string;
  id: string;
}

/** Git's own limit: with more pairs left to compare than its square, only unedited renames are found. */
export const MAX_RENAME_CANDIDATES = 1000;
const MIN_SIMILARITY = 0.5;

/** Returns the old path of each renamed file, by its new one. `readTexts` gives undefined for a file with no text. */
export async function findRenames<Candidate extends RenameCandidate>(
  deleted: readonly Candidate[],
  added: readonly Candidate[],
  readTexts: (candidates: readonly Candidate[]) => Promise<(string | undefined)[]>,
): Promise<Map<string, string>> {
  const renames = new Map<string, string>();
  if (deleted.length === 0 || added.length === 0) return renames;
  const taken = new Set<string>();
  const pair = (from: string | undefined, to: string): void => {
    if (from === undefined || taken.has(from) || renames.has(to)) return;
    taken.add(from);
    renames.set(to, from);
  };

  const keys = [({ id, path }: Candidate): string => `${id} ${fileNameOf(path)}`, ({ id }: Candidate): string => id];
  for (const keyOf of keys) {
    const waiting = new Map<string, string[]>();
    for (const source of deleted.filter(({ path }) => !taken.has(path)).reverse())
      if (!waiting.get(keyOf(source))?.push(source.path)) waiting.set(keyOf(source), [source.path]);
    for (const target of added) if (!renames.has(target.path)) pair(waiting.get(keyOf(target))?.pop(), target.path);
  }

  const sources = deleted.filter(({ path }) => !taken.has(path));
  const targets = added.filter(({ path }) => !renames.has(path));
  const pairs = sources.length * targets.length;
  if (pairs === 0 || pairs > MAX_RENAME_CANDIDATES ** 2) return renames;

  const texts = (await readTexts([...sources, ...targets])).map((text) => text ?? "");
  const targetTexts = texts.splice(sources.length);
  const pause = pacer();
  const holders = new Map<string, [target: number, size: number][]>();
  for (const [target, text] of targetTexts.entries()) {
    for (const [piece, size] of piecesOf(text))
      if (!holders.get(piece)?.push([target, size])) holders.set(piece, [[target, size]]);
    await pause();
  }
  const scored: { from: string; to: string; score: number; sameName: boolean }[] = [];
  for (const [source, { path: from }] of sources.entries()) {
    const shared = new Float64Array(targets.length);
    for (const [piece, size] of piecesOf(texts[source]!))
      for (const holder of holders.get(piece) ?? []) shared[holder[0]]! += Math.min(size, holder[1]);
    for (const [target, { path: to }] of targets.entries()) {
      const score = shared[target]! / Math.max(texts[source]!.length, targetTexts[target]!.length);
      if (score >= MIN_SIMILARITY) scored.push({ from, to, score, sameName: fileNameOf(from) === fileNameOf(to) });
    }
    await pause();
  }
  scored.sort(
    (a, b) =>
      b.score - a.score ||
      Number(b.sameName) - Number(a.sameName) ||
      compareText(a.to, b.to) ||
      compareText(a.from, b.from),
  );
  for (const { from, to } of scored) pair(from, to);
  return renames;
}

/** How much of the text each distinct piece makes up. A piece ends at a line feed or after 64 characters. */
function piecesOf(text: string): Map<string, number> {
  const pieces = new Map<string, number>();
  for (const piece of text.match(/[^\n]{0,63}[^]/g) ?? []) pieces.set(piece, (pieces.get(piece) ?? 0) + piece.length);
  return pieces;
}
