// The files that differ between two trees, each with both its sides, and the fingerprint of such a change.
import { createHash } from "node:crypto";
import { pacer } from "../base/pacer";
import { compareText } from "../base/paths";
import { isFileMode, type Entry, type Tree } from "./backend";
import { countChangedLines } from "./line-counts";
import { findRenames } from "./renames";
import { textOf } from "./text";
import type { Content, FileChange } from "./types";

export interface FileVersion extends Entry {
  path: string;
}

export interface Side extends FileVersion {
  content: Content;
}

/** A change, with the identity of its sides. */
export interface KeyedChange {
  /** Equal keys mean equal changes. */
  key: string;
  change: FileChange;
  before?: Side;
  after?: Side;
}

/** The answers are in the order of `files`. */
export type ReadVersions = (files: readonly FileVersion[]) => Promise<Content[]>;

/** Characters held for one side of a change. Files past it count as too large, which bounds memory. */
const MAX_SIDE_CHARACTERS = 64 * 1024 * 1024;
const READ_BATCH = 200;

export function describeChange(before: Side | undefined, after: Side | undefined): KeyedChange {
  const path = (after ?? before)!.path;
  const status = !before ? "added" : !after ? "deleted" : before.path === path ? "modified" : "renamed";
  const oldText = before ? textOf(before.content) : "";
  const newText = after ? textOf(after.content) : "";
  const hasText = oldText !== undefined && newText !== undefined;
  const change: FileChange = {
    path,
    status,
    ...(status === "renamed" && { oldPath: before!.path }),
    ...(before && { before: before.content }),
    ...(after && { after: after.content }),
    ...(hasText ? countChangedLines(oldText, newText) : { linesAdded: 0, linesDeleted: 0 }),
  };
  return { key: keyOf(before, after), change, before, after };
}

/** A change of which only the path is known. `identity` is whatever the fingerprint should cover. */
export function assumeChange(path: string, identity: string, linesAdded = 0, linesDeleted = 0): KeyedChange {
  return { key: `assumed\0${path}\0${identity}`, change: { path, status: "assumed", linesAdded, linesDeleted } };
}

function keyOf(...sides: [FileVersion | undefined, FileVersion | undefined]): string {
  return sides.map((side) => (side ? `${side.mode} ${side.id} ${side.path}` : "")).join("\0");
}

export function sortByPath(changes: KeyedChange[]): KeyedChange[] {
  return changes.sort((a, b) => compareText(a.change.path, b.change.path));
}

export function fingerprintOf(base: string | undefined, changes: readonly KeyedChange[]): string {
  return createHash("sha256")
    .update([base ?? "", ...changes.map(({ key }) => key)].join("\0\0"))
    .digest("hex");
}

/** What `previous` already holds is neither read nor counted again, and stays the same object. */
export async function compareTrees(
  base: { tree: Tree; read: ReadVersions },
  current: { tree: Tree; read: ReadVersions },
  previous: readonly KeyedChange[] = [],
): Promise<KeyedChange[]> {
  const [old, fresh] = await Promise.all([
    readSides(
      versionsOnlyIn(base.tree, current.tree),
      base.read,
      previous.map(({ before }) => before),
    ),
    readSides(
      versionsOnlyIn(current.tree, base.tree),
      current.read,
      previous.map(({ after }) => after),
    ),
  ]);
  const renames = await findRenames(
    [...old.values()].filter(({ path, mode }) => !fresh.has(path) && isFileMode(mode)),
    [...fresh.values()].filter(({ path, mode }) => !old.has(path) && isFileMode(mode)),
    (sides) => Promise.resolve(sides.map(({ content }) => textOf(content))),
  );

  const pairs: [Side | undefined, Side | undefined][] = [];
  for (const after of fresh.values()) {
    const oldPath = renames.get(after.path) ?? after.path;
    pairs.push([old.get(oldPath), after]);
    old.delete(oldPath);
  }
  for (const before of old.values()) pairs.push([before, undefined]);

  const known = new Map(previous.map((keyed) => [keyed.key, keyed]));
  const changes: KeyedChange[] = [];
  const pause = pacer();
  for (const [before, after] of pairs) {
    const same = known.get(keyOf(before, after));
    changes.push(same && same.before === before && same.after === after ? same : describeChange(before, after));
    await pause();
  }
  return sortByPath(changes);
}

export function versionsOnlyIn(tree: Tree, other: Tree): FileVersion[] {
  const versions: FileVersion[] = [];
  for (const [path, { id, mode }] of tree) {
    const twin = other.get(path);
    if (twin?.id !== id || twin.mode !== mode) versions.push({ path, id, mode });
  }
  return versions.sort((a, b) => compareText(a.path, b.path));
}

async function readSides(
  versions: FileVersion[],
  read: ReadVersions,
  previous: (Side | undefined)[],
): Promise<Map<string, Side>> {
  const known = new Map(previous.map((side) => [keyOf(side, undefined), side]));
  const sides = new Map<string, Side>();
  let characters = 0;
  for (let start = 0; start < versions.length; start += READ_BATCH) {
    const batch = versions.slice(start, start + READ_BATCH);
    const reused = batch
      .map((version) => known.get(keyOf(version, undefined)))
      .map((side) => (side && isSettled(side.content) ? side : undefined));
    const wanted = batch.filter(({ mode }, index) => isFileMode(mode) && !reused[index]);
    const contents = characters > MAX_SIDE_CHARACTERS ? [] : await read(wanted);
    const found = new Map(wanted.map((version, index) => [version, contents[index] ?? TOO_LARGE]));
    for (const [index, version] of batch.entries()) {
      let side = reused[index] ?? { ...version, content: found.get(version) ?? { skipped: "link" } };
      if (characters > MAX_SIDE_CHARACTERS && "text" in side.content) side = { ...version, content: TOO_LARGE };
      characters += textOf(side.content)?.length ?? 0;
      sides.set(version.path, side);
    }
  }
  return sides;
}

const TOO_LARGE: Content = { skipped: "too-large" };

/** A file may become readable, or fit the budget, while its id stays the same. */
function isSettled(content: Content): boolean {
  return content !== TOO_LARGE && !("skipped" in content && content.skipped === "unreadable");
}
