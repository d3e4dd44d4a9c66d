// Walks commits newest first, as git does, for revisions, merge bases and history.
import { pacer } from "../../base/pacer";
import type { Commit, ObjectStore } from "./objects";
import { refusal } from "./refusal";

/** Understands names and ids followed by `~n`, `^n` and `^{commit}`. */
export async function resolveRevision(objects: ObjectStore, revision: string): Promise<string | undefined> {
  if (/@\{|^:\/|\^\{\//.test(revision)) throw refusal(`the revision ${JSON.stringify(revision)}`);
  const [, name, steps = ""] = /^([^~^]+)((?:\^\{(?:commit)?\}|[~^]\d*)*)$/.exec(revision) ?? [];
  let id = name === undefined ? undefined : await objects.resolveName(name === "@" ? "HEAD" : name);
  let commit = id === undefined ? undefined : await objects.findCommit(id);
  for (const [, operator, digits] of steps.matchAll(/([~^])(?!\{)(\d*)/g)) {
    const number = Number(digits || 1);
    for (let left = operator === "~" ? number : Math.min(number, 1); commit && left > 0; left--) {
      id = commit.parents[operator === "~" ? 0 : number - 1];
      commit = id === undefined ? undefined : await objects.findCommit(id);
    }
  }
  return commit?.id;
}

export async function* walkCommits(objects: ObjectStore, end: string): AsyncGenerator<Commit> {
  const seen = new Set([end]);
  const queue = [await objects.commit(end)];
  const pause = pacer();
  for (let commit = queue.shift(); commit; commit = queue.shift()) {
    yield commit;
    for (const parent of commit.parents) {
      if (!seen.has(parent)) enqueue(queue, await objects.commit(parent));
      seen.add(parent);
    }
    await pause();
  }
}

export async function findMergeBase(objects: ObjectStore, first: string, second: string): Promise<string | undefined> {
  const candidates = await commonAncestors(objects, first, second);
  // Equal or skewed clocks can let through an ancestor of the true base.
  search: for (const candidate of candidates) {
    for (const other of candidates)
      if (other !== candidate && (await commonAncestors(objects, candidate, other)).includes(candidate))
        continue search;
    return candidate;
  }
  return undefined;
}

const FROM_FIRST = 1;
const FROM_SECOND = 2;
const BELOW_COMMON = 4;

/** Marks what each side reaches, until all that is left to visit lies below a commit that both do. Newest first. */
async function commonAncestors(objects: ObjectStore, first: string, second: string): Promise<string[]> {
  const marks = new Map<string, number>();
  const queue: Commit[] = [];
  const mark = async (id: string, added: number): Promise<void> => {
    const old = marks.get(id) ?? 0;
    marks.set(id, old | added);
    if ((old | added) !== old) enqueue(queue, await objects.commit(id));
  };
  const isOpen = (id: string): boolean => (marks.get(id)! & BELOW_COMMON) === 0;
  await mark(first, FROM_FIRST);
  await mark(second, FROM_SECOND);
  const common = new Set<string>();
  for (const pause = pacer(); queue.some(({ id }) => isOpen(id)); await pause()) {
    const { id, parents } = queue.shift()!;
    const isCommon = marks.get(id) === (FROM_FIRST | FROM_SECOND);
    if (isCommon) common.add(id);
    for (const parent of parents) await mark(parent, marks.get(id)! | (isCommon ? BELOW_COMMON : 0));
  }
  return [...common].filter(isOpen);
}

function enqueue(queue: Commit[], commit: Commit): void {
  queue.splice(queue.findLastIndex(({ time }) => time >= commit.time) + 1, 0, commit);
}
