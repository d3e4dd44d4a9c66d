import assert from "node:assert/strict";
import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { measureDiffusion } from "../../server/src/history/diffusion";
import { History } from "../../server/src/history/history";
import { lines, onBothBackEnds, open, setVariable, UNCOMMITTED } from "../support/back-ends";
import { commit, git, repositoryWith, scratchDirectory, write } from "../support/repository";

let edits = 0;
const edited = (...paths) =>
  Object.fromEntries(paths.map((path) => [path, `${lines(path.split("/").at(-1))}${edits++}\n`]));
const together = (root, times, ...paths) => Array.from({ length: times }, () => commit(root, edited(...paths)));

async function radiusOf(root, options = {}, source = UNCOMMITTED) {
  const repository = await open(root);
  return new History(repository).logicalRadius(await repository.compare(source), options, "wait");
}
const pairs = ({ missing }) =>
  missing.flatMap(({ file, triggers }) => triggers.map((by) => `${file} ${by.shared}/${by.commits} ${by.file}`));

describe("diffusion", () => {
  const measure = (lineCounts) =>
    measureDiffusion(
      Object.entries(lineCounts).map(([path, [linesAdded, linesDeleted]]) => ({ path, linesAdded, linesDeleted })),
    );

  it("counts files, directories, subsystems and lines, without generated files", () => {
    assert.deepEqual(
      measure({
        "a.ts": [1, 0],
        "src/b.ts": [1, 1],
        "src/x/c.ts": [0, 1],
        "yarn.lock": [90, 90],
        "web/app.min.js": [1, 1],
      }),
      {
        files: 3,
        directories: 3,
        subsystems: 2,
        lines_added: 2,
        lines_deleted: 2,
        entropy: 0.9464,
        generated_ignored: 2,
      },
    );
  });

  it("has entropy 0 for one file or none, and 1 for an even spread", () => {
    assert.deepEqual(
      [{}, { a: [5, 5], b: [0, 0] }, { a: [2, 0], b: [1, 1], c: [0, 2] }].map((change) => measure(change).entropy),
      [0, 0, 1],
    );
  });
});

onBothBackEnds("co-change", () => {
  it("is directional, and keeps to its thresholds", async () => {
    const root = repositoryWith({});
    together(root, 3, "a.ts", "often.ts", "yarn.lock", "removed.ts");
    together(root, 2, "a.ts", "rare.ts");
    together(root, 4, "often.ts");
    commit(root, { "removed.ts": null });
    write(root, edited("a.ts", "new.ts"));
    assert.deepEqual(await radiusOf(root), {
      missing: [
        { file: "often.ts", confidence: 0.6, triggers: [{ file: "a.ts", shared: 3, commits: 5, confidence: 0.6 }] },
      ],
      missing_total: 1,
      no_history: ["new.ts"],
      commits_analysed: 11,
      large_commits_ignored: 0,
    });
    const loose = { minShared: 2, minConfidence: 0.4 };
    assert.deepEqual(pairs(await radiusOf(root, loose)), ["often.ts 3/5 a.ts", "rare.ts 2/5 a.ts"]);
    const cut = await radiusOf(root, { ...loose, top: 1 });
    assert.deepEqual([cut.missing.length, cut.missing_total], [1, 2]);
    const small = await radiusOf(root, { ...loose, maxChangeset: 3 });
    assert.deepEqual([pairs(small), small.large_commits_ignored], [["rare.ts 2/2 a.ts"], 3]);
    assert.deepEqual((await radiusOf(root, { since: Date.now() / 1000 + 60 })).no_history, ["a.ts", "new.ts"]);
    git(root, "checkout", "-q", ".");
    write(root, edited("often.ts"));
    assert.deepEqual(pairs(await radiusOf(root)), []);
  });

  it("ends at the base, and does not miss a changed file that was filtered out", async () => {
    const root = repositoryWith({});
    const base = together(root, 3, "a.ts", "b.ts").at(-1);
    together(root, 2, "a.ts");
    assert.deepEqual(pairs(await radiusOf(root, {}, { kind: "exact", base })), ["b.ts 3/3 a.ts"]);
    write(root, edited("a.ts", "b.ts"));
    const repository = await open(root);
    const comparison = await repository.compare(UNCOMMITTED);
    const filtered = { ...comparison, changes: comparison.changes.slice(0, 1) };
    assert.deepEqual(pairs(await new History(repository).logicalRadius(filtered, {}, "wait")), []);
  });

  it("follows renames in history and in the change, and tells a new file from the one that had its name", async () => {
    const root = repositoryWith({});
    together(root, 3, "old/a.ts", "old/b.ts");
    commit(root, { old: null, ...edited("new/a.ts", "new/b.ts") });
    commit(root, { "old/a.ts": "unrelated\n" });
    write(root, { "new/a.ts": null, ...edited("newest/a.ts"), "old/a.ts": "edited\n" });
    assert.deepEqual(pairs(await radiusOf(root)), ["new/b.ts 4/4 newest/a.ts"]);
  });

  it("counts edits made under the old name on a branch that was merged later", async () => {
    const root = repositoryWith(edited("old/a.ts", "b.ts"));
    git(root, "branch", "side");
    git(root, "mv", "old/a.ts", "old/renamed.ts");
    commit(root);
    git(root, "checkout", "-q", "side");
    setVariable("GIT_COMMITTER_DATE", `${Math.floor(Date.now() / 1000) + 100} +0000`);
    together(root, 2, "old/a.ts", "b.ts");
    git(root, "merge", "-q", "main", "-m", "Merge");
    write(root, edited("b.ts"));
    assert.deepEqual(pairs(await radiusOf(root)), ["old/renamed.ts 3/3 b.ts"]);
  });

  it("answers at once in the background, and calls back when it has more to say", async () => {
    const root = repositoryWith({});
    together(root, 3, "a.ts", "b.ts");
    const repository = await open(root);
    repository.setBuffer("a.ts", "typed\n");
    const comparison = await repository.compare(UNCOMMITTED);
    let onReady;
    const ready = new Promise((resolve) => (onReady = resolve));
    const history = new History(repository, onReady);
    assert.equal(await history.logicalRadius(comparison, {}, "background"), undefined);
    await ready;
    assert.deepEqual(pairs(await history.logicalRadius(comparison, {}, "background")), ["b.ts 3/3 a.ts"]);
  });

  it("reads each commit once, and gives the same answer whatever became of the cache", async () => {
    const cache = scratchDirectory();
    setVariable("BLAST_RADIUS_CACHE_DIR", cache);
    const root = repositoryWith({});
    together(root, 3, "a.ts", "b.ts");
    const commitsRead = async () => {
      const repository = await open(root);
      const readCommits = repository.git.readCommits.bind(repository.git);
      let count = 0;
      repository.git.readCommits = (ids, signal) => ((count += ids.length), readCommits(ids, signal));
      repository.setBuffer("a.ts", "typed\n");
      const radius = await new History(repository).logicalRadius(await repository.compare(UNCOMMITTED), {}, "wait");
      return `${count}: ${pairs(radius)}`;
    };
    assert.equal(await commitsRead(), "4: b.ts 3/3 a.ts");
    assert.equal(await commitsRead(), "0: b.ts 3/3 a.ts");
    together(root, 1, "a.ts");
    assert.equal(await commitsRead(), "1: b.ts 3/4 a.ts");
    git(root, "checkout", "-q", "HEAD~");
    assert.equal(await commitsRead(), "0: b.ts 3/3 a.ts");
    git(root, "checkout", "-q", "main");
    assert.equal(await commitsRead(), "0: b.ts 3/4 a.ts");

    const [file] = readdirSync(join(cache, "history"));
    truncateSync(join(cache, "history", file), 100);
    for (const answer of await Promise.all([commitsRead(), commitsRead()]))
      assert.match(answer, /^[05]: b.ts 3\/4 a.ts$/);
    assert.deepEqual(readdirSync(join(cache, "history")), [file]);
    setVariable("BLAST_RADIUS_CACHE_DIR", join(root, "b.ts", "unwritable"));
    assert.equal(await commitsRead(), "5: b.ts 3/4 a.ts");
  });
});
