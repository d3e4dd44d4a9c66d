import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  compare,
  doubtKinds,
  lines,
  onBothBackEnds,
  posixOnly,
  open,
  setVariable,
  standIn,
  storedPaths,
  summary,
} from "../support/back-ends";
import { commit, git, repositoryWith, scratchDirectory, write } from "../support/repository";

const output = (root, ...args) => execFileSync("git", args, { cwd: root });
const patchSource = (patch, since?) =>
  ({ kind: "patch", patch: Buffer.from(patch), label: "patch from stdin", since }) as const;

/** `feature` and `main` have each moved on from `fork`; main is checked out. */
function diverged() {
  const root = repositoryWith({ "a.ts": lines("a"), "b.ts": "b\n" });
  const fork = git(root, "rev-parse", "HEAD");
  git(root, "checkout", "-q", "-b", "feature");
  const head = commit(root, { "a.ts": `${lines("a")}feature\n` });
  git(root, "checkout", "-q", "main");
  const main = commit(root, { "b.ts": "main\n" });
  return { root, fork, head, main };
}

onBothBackEnds("sources of a change", () => {
  it("measures from the merge base or from an exact commit, to the working tree", async () => {
    const { root, fork, main } = diverged();
    git(root, "checkout", "-q", "feature");
    write(root, { "new.ts": "n\n" });
    for (const source of [{ kind: "since", since: "main" }, { kind: "branch" }] as const) {
      const comparison = await compare(root, source);
      assert.deepEqual(
        [comparison.label, comparison.historyEnd, ...summary(comparison)],
        ["diff against main", fork, "modified a.ts +1 -0", "added new.ts +1 -0"],
      );
    }
    const exact = await compare(root, { kind: "exact", base: "main" });
    assert.deepEqual([exact.historyEnd, summary(exact)[1]], [main, "modified b.ts +1 -1"]);
  });

  it("measures two refs with neither checked out, whatever is in the buffers", async () => {
    const { root, fork } = diverged();
    git(root, "checkout", "-q", fork);
    const repository = await open(root);
    repository.setBuffer("b.ts", "typed\n");
    const comparison = await repository.compare({ kind: "since", since: "main", until: "feature" });
    assert.deepEqual(summary(comparison), ["modified a.ts +1 -0"]);
    assert.deepEqual(await comparison.snapshot.read(["b.ts", "a.ts"]), [
      { text: "b\n" },
      { text: `${lines("a")}feature\n` },
    ]);
  });

  it("understands revisions and merge bases as git does", async () => {
    const { root, head } = diverged();
    git(root, "merge", "-q", "feature", "-m", "Merge");
    git(root, "tag", "-a", "v1", "-m", "Tag", "HEAD~");
    git(root, "checkout", "-q", "feature");
    commit(root);
    for (const base of [
      "main^2",
      "main~2",
      "main^^",
      "v1",
      "v1^{commit}",
      "@~",
      "main^0",
      head.slice(0, 8),
      "refs/heads/main",
      "ORIG_HEAD",
    ])
      assert.equal(
        (await compare(root, { kind: "exact", base })).historyEnd,
        git(root, "rev-parse", `${base}^{commit}`),
        base,
      );
    assert.equal((await compare(root, { kind: "branch" })).historyEnd, head);
  });

  it("takes the default branch from the remote", async () => {
    const { root, fork } = diverged();
    git(root, "update-ref", "refs/remotes/origin/release", fork);
    git(root, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release");
    assert.equal((await compare(root, { kind: "branch" })).label, "diff against origin/release");
  });

  it("names an unknown ref and the nearest known one", async () => {
    const { root } = diverged();
    await assert.rejects(compare(root, { kind: "since", since: "featrue~1" }), {
      message: 'Unknown ref "featrue~1"; did you mean "feature~1"?',
    });
    for (const base of ["--all", "zzzzzzzz", "main~9", "config", "", "main..feature", "HEAD:a.ts"])
      await assert.rejects(compare(root, { kind: "exact", base }), /Unknown ref/, base);
    git(root, "checkout", "-q", "--orphan", "apart");
    commit(root, {}, "Apart");
    await assert.rejects(compare(root, { kind: "since", since: "main" }), /no commit in common/);
  });

  it("takes named files and folders as changed all over", async () => {
    const root = repositoryWith(
      { "src/a.ts": "a\n", "src/b.ts": "b\n", "main.ts": "m\n", "other.ts": "o\n" },
      { "other.ts": "O\n" },
    );
    const comparison = await compare(root, { kind: "files", paths: ["src/", "./main.ts", "src/a.ts"] });
    assert.deepEqual(summary(comparison), [
      "assumed main.ts +0 -0",
      "assumed src/a.ts +0 -0",
      "assumed src/b.ts +0 -0",
    ]);
    await assert.rejects(compare(root, { kind: "files", paths: ["mian.ts"] }), /did you mean "main.ts"/);
  });

  describe("a patch", () => {
    const base = {
      "a.ts": lines("a"),
      "a/é b.ts": "\ufeffx\r\ny\r\n",
      "gone.ts": "gone\n",
      "old.ts": lines("old"),
      "pure.ts": lines("pure"),
      "logo.png": "\0a",
      "latin.ts": Buffer.from("é\n", "latin1"),
    };
    const edit = {
      "a.ts": `${lines("a")}appended é`,
      "a/é b.ts": "\ufeffx\r\nz\r\n",
      "gone.ts": null,
      "old.ts": null,
      "new name.ts": `${lines("old")}more\n`,
      "pure.ts": null,
      "b/pure.ts": lines("pure"),
      "empty.ts": "",
      "added.ts": "added\n",
      "logo.png": "\0b",
      "latin.ts": Buffer.from("é\nà\n", "latin1"),
    };

    it("equals the range it was made from, in every form, applied or not", async () => {
      const root = repositoryWith(base);
      commit(root, edit, "Change\n\n--- not a header");
      const range = await compare(root, { kind: "exact", base: "main~", until: "main" });
      const diff = (...options) => output(root, ...options, "main~", "main");
      const plain = diff("diff");
      const forms = {
        plain,
        mail: output(root, "format-patch", "--stdout", "-1"),
        coloured: diff("diff", "--color=always"),
        unprefixed: diff("diff", "--no-prefix"),
        "other prefixes": diff("-c", "core.quotePath=false", "diff", "--src-prefix=c/", "--dst-prefix=w/"),
        "no context": diff("diff", "-U0"),
        "CRLF and a mark": Buffer.from(`\xef\xbb\xbf${plain.toString("latin1").replaceAll("\n", "\r\n")}`, "latin1"),
      };
      for (const checkout of ["main", "main~"]) {
        git(root, "checkout", "-q", checkout);
        for (const [name, patch] of Object.entries(forms)) {
          const { changes, doubts, snapshot } = await compare(root, patchSource(patch));
          assert.deepEqual([changes, doubts], [range.changes, []], `${name} on ${checkout}`);
          const paths = storedPaths(range);
          assert.deepEqual([...new Set([...snapshot.stored.keys(), ...snapshot.unsaved.keys()])].sort(), paths);
          assert.deepEqual(await snapshot.read(paths), await range.snapshot.read(paths));
        }
      }
    });

    it("follows a file through a series of commits", async () => {
      const root = repositoryWith({ "a.ts": lines("a") });
      commit(root, { "a.ts": `${lines("a")}1\n`, "brief.ts": "b\n" });
      commit(root, { "a.ts": null, "b.ts": `${lines("a")}1\n2\n`, "brief.ts": null });
      const series = output(root, "format-patch", "--stdout", "-2");
      const applied = await compare(root, patchSource(series, "HEAD~2"));
      assert.deepEqual(
        [applied.historyEnd, ...summary(applied)],
        [git(root, "rev-parse", "HEAD~2"), "renamed a.ts>b.ts +2 -0"],
      );
      git(root, "checkout", "-q", "HEAD~2");
      assert.deepEqual(summary(await compare(root, patchSource(series))), summary(applied));
    });

    it("reads a plain unified diff in UTF-16, and does not append its lines twice", async () => {
      const patch = Buffer.from("\ufeff--- a/a.ts\n+++ b/a.ts\n@@ -1 +1,2 @@\n a\n+b\n", "utf16le");
      for (const text of ["a\n", "a\nb\n"]) {
        const [{ before, after }] = (await compare(repositoryWith({ "a.ts": text }), patchSource(patch))).changes;
        assert.deepEqual([before, after], [{ text: "a\n" }, { text: "a\nb\n" }]);
      }
    });

    it("counts all of a file that it does not fit", async () => {
      const root = repositoryWith({ "a.ts": "a\n", "b.ts": "b\n" }, { "a.ts": "A\n", "b.ts": "B\n" });
      const patch = output(root, "diff");
      write(root, { "a.ts": "other\n", "b.ts": "b\n" });
      const comparison = await compare(root, patchSource(patch));
      assert.deepEqual(
        [...summary(comparison), ...doubtKinds(comparison)],
        ["assumed a.ts +1 -1", "modified b.ts +1 -1", "patch-not-applied"],
      );
    });

    it("is no change when empty, and gets one line when malformed", async () => {
      const root = repositoryWith({ "a.ts": "a\n" }, { "a.ts": "b\n" });
      assert.deepEqual(summary(await compare(root, patchSource(""))), []);
      const faults = {
        "no file headers": "hello\n",
        "line count": "diff --git a/a.ts b/a.ts\n--- a/a.ts\n+++ b/a.ts\n@@ -1,3 +1,3 @@\n-a\n+b\n",
        "cut short": "diff --git a/a.ts b/a.ts\nindex 1234567..89abcde 100644\n",
        "not a path": "--- a/../x\n+++ b/../x\n@@ -1 +1 @@\n-a\n+b\n",
        "combined diff": "diff --cc a.ts\n",
      };
      for (const [reason, patch] of Object.entries(faults))
        await assert.rejects(compare(root, patchSource(patch)), {
          message: new RegExp(`^Malformed patch from stdin: .*${reason}.*$`),
        });
    });
  });

  describe("a pull request", () => {
    const PULL = { kind: "pull-request", number: 7 } as const;
    const ABSENT = "1".repeat(40);
    function serve(root, view, prelude = "") {
      const answers = scratchDirectory();
      write(answers, {
        view: JSON.stringify({ baseRefName: "main", mergeCommit: null, ...view }),
        diff: output(root, "diff", "main...feature"),
      });
      standIn("gh", `${prelude}\n[ "$1 $3" = "pr 7" ] && cat '${answers}'/"$2"`);
    }

    posixOnly("is measured from its commits when the clone has them", async () => {
      const { root, fork, head, main } = diverged();
      serve(root, { baseRefOid: main, headRefOid: head });
      const comparison = await compare(root, PULL);
      assert.deepEqual(
        [comparison.label, comparison.historyEnd, ...summary(comparison), ...doubtKinds(comparison)],
        ["PR #7", fork, "modified a.ts +1 -0"],
      );

      git(root, "update-ref", "refs/remotes/origin/main", main);
      serve(
        root,
        { headRefOid: head },
        `case "$*" in *baseRefOid*) echo 'Unknown JSON field: "baseRefOid"' >&2; exit 1;; esac`,
      );
      assert.equal((await compare(root, PULL)).fingerprint, comparison.fingerprint);
    });

    posixOnly("is read against the commit that squashed it", async () => {
      const { root, fork, main } = diverged();
      const squash = commit(root, { "a.ts": `${lines("a")}feature\n` });
      commit(root, { "a.ts": "rewritten\n" });
      serve(root, { baseRefOid: fork, headRefOid: ABSENT, mergeCommit: { oid: squash } });
      const comparison = await compare(root, PULL);
      assert.deepEqual(
        [comparison.historyEnd, ...summary(comparison), ...doubtKinds(comparison)],
        [main, "modified a.ts +1 -0"],
      );
    });

    posixOnly("is a patch on the working tree when it was never fetched", async () => {
      const { root, main } = diverged();
      serve(root, { baseRefOid: main, headRefOid: ABSENT });
      const comparison = await compare(root, PULL);
      assert.deepEqual(
        [...summary(comparison), ...doubtKinds(comparison)],
        ["modified a.ts +1 -0", "pull-request-not-fetched"],
      );
    });

    /** As GitHub answers for a diff of over 300 files. */
    function serveFiles(root, main, files) {
      const list = scratchDirectory();
      write(list, { files: files.map((file) => `${JSON.stringify(file)}\n`).join("") });
      const refusal =
        "could not find pull request diff: HTTP 406: Sorry, the diff exceeded the maximum number of files (300).";
      const asked = "api repos/o/r/pulls/7/files?per_page=100 --hostname example.test --paginate";
      const prelude = `case "$*" in "pr diff"*) echo '${refusal}' >&2; exit 1;; "${asked}"*) exec cat '${list}/files';; esac`;
      serve(root, { url: "https://example.test/o/r/pull/7", baseRefOid: main, headRefOid: ABSENT }, prelude);
    }

    posixOnly("is read from the list of its files when GitHub refuses its diff", async () => {
      const { root } = diverged();
      const main = commit(root, { "e.ts": "e\n", "gone.ts": "g\n", "old.ts": "o\n", "huge.ts": "h\n" });
      serveFiles(root, main, [
        { filename: "e.ts", status: "modified", changes: 1, patch: "@@ -1 +1,2 @@\n e\n+more" },
        { filename: "gone.ts", status: "removed", changes: 1, patch: "@@ -1 +0,0 @@\n-g" },
        { filename: "huge.ts", status: "modified", changes: 30_000 },
        {
          filename: 'new "é" b.ts',
          status: "added",
          changes: 1,
          patch: "@@ -0,0 +1 @@\n+n\n\\ No newline at end of file",
        },
        { filename: "renamed.ts", previous_filename: "old.ts", status: "renamed", changes: 0 },
      ]);
      const comparison = await compare(root, PULL);
      assert.deepEqual(
        comparison.changes.map(
          ({ status, path, linesAdded, linesDeleted }) => `${status} ${path} +${linesAdded} -${linesDeleted}`,
        ),
        [
          "modified e.ts +1 -0",
          "deleted gone.ts +0 -1",
          "modified huge.ts +0 -0",
          'added new "é" b.ts +1 -0',
          "renamed renamed.ts +0 -0",
        ],
      );
      assert.deepEqual(doubtKinds(comparison), ["patch-not-applied", "pull-request-not-fetched"]);
    });

    posixOnly("is refused when even that list is cut", async () => {
      const { root, main } = diverged();
      serveFiles(
        root,
        main,
        Array.from({ length: 3000 }, (_, n) => ({ filename: `${n}.png`, status: "added", changes: 0 })),
      );
      await assert.rejects(compare(root, PULL), /only 3000 files.*git fetch origin pull\/7\/head/);
    });

    posixOnly("says why gh gave no answer", async () => {
      const root = repositoryWith({ "a.ts": "a\n" });
      standIn("gh", "echo 'Could not resolve to a PullRequest' >&2; exit 1");
      await assert.rejects(compare(root, PULL), /Could not resolve to a PullRequest/);
      await assert.rejects((await open(root, { trusted: false })).compare(PULL), /trust this workspace/);
      setVariable("PATH", "");
      await assert.rejects(compare(root, PULL), /install gh/);
    });
  });
});
