// Measures a patch by applying it in memory, forwards or, where the files already hold it, backwards.
// A file that it fits neither way counts as changed all over.
import { applyPatch, type ApplyPatchOptions, reversePatch, type StructuredPatch } from "diff";
import { pacer } from "../base/pacer";
import { blobId, FILE_MODE, isFileMode, type Backend, type Tree } from "./backend";
import type { Baseline, BaselineContext } from "./baseline";
import { assumeChange, describeChange, sortByPath, type KeyedChange, type Side } from "./changes";
import { parseFilePatches, type FilePatch } from "./patch-parser";
import { filesOnDisk, type SavedFiles } from "./snapshot";
import { contentOfText, textOf } from "./text";
import type { Content, Doubt } from "./types";

/** What a series of commits does to one file, from its first name to its last. */
interface Chain {
  from: string | undefined;
  to: string | undefined;
  steps: FilePatch[];
}

interface Fit {
  before: Side | undefined;
  after: Side | undefined;
  isAlreadyApplied: boolean;
}

/** Mail and editors add or strip spaces at the ends of a patch's lines. */
const WHATEVER_ENDS_A_LINE: ApplyPatchOptions = {
  compareLine: (_, line: string | undefined, __, wanted) => line?.trimEnd() === wanted.trimEnd(),
};

export async function workingTreePatchBaseline(
  context: BaselineContext,
  label: string,
  patch: Uint8Array,
  base: string | undefined,
): Promise<Baseline> {
  const working = await context.readWorkingTree();
  const applied = await applyInMemory(context.git, label, patch, working.entries, filesOnDisk(context.git, working));
  return { ...applied, base, conflicts: working.conflicts, doubts: [...working.doubts, ...applied.doubts] };
}

export async function applyInMemory(
  git: Backend,
  label: string,
  patch: Uint8Array,
  tree: Tree,
  saved: SavedFiles,
): Promise<Omit<Baseline, "base" | "conflicts">> {
  const chains = chainsOf(parseFilePatches(patch, label.startsWith("patch") ? label : `patch of ${label}`));
  const paths = [...new Set(chains.flatMap(({ from, to }) => [from, to]))].filter((path): path is string =>
    tree.has(path!),
  );
  const contents = await saved.read(paths);
  const present = new Map<string | undefined, Side>();
  for (const [index, path] of paths.entries()) {
    const entry = tree.get(path)!;
    present.set(path, { path, ...entry, content: isFileMode(entry.mode) ? contents[index]! : { skipped: "link" } });
  }

  const stored = new Map(saved.stored);
  const patched = new Map<string, string>();
  const changes = new Map<string, KeyedChange>();
  const doubts: Doubt[] = [];
  const pause = pacer();
  for (const chain of chains) {
    await pause();
    const fit = fitChain(git, chain, present, {}) ?? fitChain(git, chain, present, WHATEVER_ENDS_A_LINE);
    if (!fit) {
      for (const path of new Set([chain.to, chain.steps[0]!.isCopy ? undefined : chain.from])) {
        if (path === undefined) continue;
        const lines = path === (chain.to ?? chain.from) ? [countLines(chain, "+"), countLines(chain, "-")] : [];
        changes.set(path, assumeChange(path, identityOf(git, chain), ...lines));
        const message = `The patch does not fit ${path}, so all of that file counts as changed; check out the commit that the patch was made from.`;
        doubts.push({ kind: "patch-not-applied", file: path, message });
      }
      continue;
    }
    const { before, after } = fit;
    const keyed = describeChange(before, after);
    changes.set(keyed.change.path, keyed);
    if (fit.isAlreadyApplied) continue;
    if (before && before.path !== after?.path) stored.delete(before.path);
    const text = textOf(after?.content);
    if (after && text !== undefined) patched.set(after.path, text);
    else if (after && !isFileMode(after.mode)) stored.delete(after.path);
    else if (after && !stored.has(after.path)) stored.set(after.path, after.id);
  }
  return { label, saved: { ...saved, stored }, changes: sortByPath([...changes.values()]), doubts, patched };
}

function chainsOf(patches: readonly FilePatch[]): Chain[] {
  const chains: Chain[] = [];
  const byLastName = new Map<string | undefined, Chain>();
  for (const step of patches) {
    const name = step.from ?? step.to;
    let chain = step.isCopy ? undefined : byLastName.get(name);
    if (chain) byLastName.delete(name);
    else chains.push((chain = { from: step.from, to: undefined, steps: [] }));
    chain.steps.push(step);
    chain.to = step.to;
    byLastName.set(step.to ?? step.from, chain);
  }
  return chains.filter(({ from, to }) => from !== undefined || to !== undefined);
}

function fitChain(
  git: Backend,
  chain: Chain,
  present: ReadonlyMap<string | undefined, Side>,
  matching: ApplyPatchOptions,
): Fit | undefined {
  const { from, to, steps } = chain;
  const first = steps[0]!;
  const last = steps.at(-1)!;
  const source = present.get(from);
  const target = present.get(to);
  const opaque = opaqueContentOf(steps);
  const sideOf = (
    path: string | undefined,
    content: Content,
    mode: string | undefined,
    start: Side | undefined,
    id?: string,
  ): Side | undefined => {
    if (path === undefined) return undefined;
    const text = textOf(content);
    const known =
      content === start?.content
        ? start.id
        : text === undefined
          ? blobId(git.settings, `${id} ${identityOf(git, chain)}`)
          : blobId(git.settings, text);
    return { path, content, mode: mode ?? start?.mode ?? FILE_MODE, id: known };
  };

  const forwards = (): Fit | undefined => {
    if ((from !== undefined && !source) || (to !== from && target)) return undefined;
    const content =
      opaque ??
      applyAll(
        source,
        steps.map(({ diff }) => diff),
        to === undefined,
        matching,
      );
    const before = first.isCopy ? undefined : source;
    return content && { before, after: sideOf(to, content, last.newMode, source, last.newId), isAlreadyApplied: false };
  };
  const backwards = (): Fit | undefined => {
    if ((to !== undefined && !target) || (to !== from && source && !first.isCopy)) return undefined;
    if (first.isCopy) return { before: undefined, after: target, isAlreadyApplied: true };
    const content =
      opaque ?? applyAll(target, steps.map(({ diff }) => reversePatch(diff)).reverse(), from === undefined, matching);
    return (
      content && {
        before: sideOf(from, content, first.oldMode, target, first.oldId),
        after: target,
        isAlreadyApplied: true,
      }
    );
  };
  return looksApplied(chain, source) ? (backwards() ?? forwards()) : (forwards() ?? backwards());
}

/** Added lines often fit a second time, so where the ids do not tell, the side that must match more lines goes first. */
function looksApplied(chain: Chain, file: Side | undefined): boolean {
  const { oldId } = chain.steps[0]!;
  const { newId, newMode } = chain.steps.at(-1)!;
  if (oldId && file?.id.startsWith(oldId)) return false;
  if (newId && file?.id.startsWith(newId)) return true;
  const [added, deleted] = [countLines(chain, "+"), countLines(chain, "-")];
  return added + deleted === 0 ? file?.mode === newMode : added > deleted;
}

/** A binary file, link or submodule has no text to rewrite. */
function opaqueContentOf(steps: readonly FilePatch[]): Content | undefined {
  if (steps.some(({ isBinary }) => isBinary)) return { skipped: "binary" };
  const modes = steps.flatMap(({ oldMode, newMode }) => [oldMode, newMode]);
  return modes.some((mode) => mode && !isFileMode(mode)) ? { skipped: "link" } : undefined;
}

function applyAll(
  start: Side | undefined,
  diffs: readonly StructuredPatch[],
  mustEndEmpty: boolean,
  matching: ApplyPatchOptions,
): Content | undefined {
  if (diffs.every(({ hunks }) => hunks.length === 0)) return start?.content ?? { text: "" };
  let text = start ? textOf(start.content) : "";
  if (text === undefined) return start?.content;
  for (const diff of diffs) {
    const next: string | false = applyPatch(text, diff, matching);
    if (next === false) return undefined;
    text = next;
  }
  return mustEndEmpty && text !== "" ? undefined : contentOfText(text);
}

function countLines({ steps }: Chain, sign: "+" | "-"): number {
  return steps
    .flatMap(({ diff }) => diff.hunks)
    .reduce((count, { lines }) => count + lines.filter((line) => line[0] === sign).length, 0);
}

function identityOf(git: Backend, { steps }: Chain): string {
  return blobId(git.settings, steps.map(({ text }) => text).join(""));
}
