import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { History } from "../../server/src/history/history";
import {
  compare,
  digestOfFolder,
  doubtKinds,
  lines,
  onBothBackEnds,
  posixOnly,
  open,
  setVariable,
  standIn,
  storedPaths,
  summary,
  UNCOMMITTED,
} from "../support/back-ends";
import { commit, git, repositoryWith, scratchDirectory, write } from "../support/repository";

const BASE = { "src/a.ts": "a\n", "src/b.ts": "b\n", "docs/c.ts": lines("c") };

function cloneOf(origin, ...options) {
  const root = scratchDirectory();
  git(origin, "config", "uploadpack.allowFilter", "true");
  git(root, "clone", "-q", ...options, options.includes("--shared") ? origin : pathToFileURL(origin).href, ".");
  return root;
}

/** Measures the change and its history, and checks that doing so wrote nothing. */
async function measure(root, source = UNCOMMITTED) {
  const repository = await open(root);
  const digests = () => [root, ...repository.gitDirectories].map((folder) => digestOfFolder(folder));
  const before = digests();
  const comparison = await repository.compare(source);
  const radius = await new History(repository).logicalRadius(comparison, {}, "wait");
  assert.equal(radius.unavailable, undefined);
  assert.deepEqual(digests(), before);
  return { ...comparison, radius };
}

async function seesOneEdit(root) {
  write(root, { "src/a.ts": "edited\n" });
  const comparison = await measure(root);
  assert.deepEqual(summary(comparison), ["modified src/a.ts +1 -1"]);
  return comparison;
}

onBothBackEnds("git as people have it", (embedded) => {
  const readsOrRefuses = (root, layout) =>
    embedded ? assert.rejects(compare(root), { code: "unsupported-layout", message: layout }) : seesOneEdit(root);

  it("names a folder that is no repository, a bare one and a worktree that lost its repository", async () => {
    await assert.rejects(open(scratchDirectory()), { code: "no-repository" });
    await assert.rejects(open(join(scratchDirectory(), "none")), { code: "no-repository", message: /does not exist/ });
    await assert.rejects(open(cloneOf(repositoryWith(BASE), "--bare")), {
      code: "unsupported-layout",
      message: /bare/,
    });
    const orphan = scratchDirectory();
    write(orphan, { ".git": "gitdir: ../gone\n" });
    await assert.rejects(open(orphan), { code: "unsupported-layout", message: /worktree repair/ });
  });

  it("reads a linked worktree, also of a bare repository", async () => {
    for (const main of [repositoryWith(BASE), cloneOf(repositoryWith(BASE), "--bare")]) {
      const root = join(scratchDirectory(), "linked");
      git(main, "worktree", "add", "-q", "-b", "side", root);
      const head = commit(root, { "src/b.ts": "side\n" });
      assert.equal((await seesOneEdit(root)).historyEnd, head);
      assert.equal((await open(root)).gitDirectories.length, 2);
    }
  });

  it("treats a submodule as one opaque entry, and leaves a nested repository alone", async () => {
    const root = repositoryWith(BASE);
    git(
      root,
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "add",
      "-q",
      repositoryWith({ "m.ts": "m\n" }),
      "module",
    );
    commit(root);
    write(root, { "nested/n.ts": "n\n" });
    git(join(root, "nested"), "init", "-q");
    assert.deepEqual(storedPaths(await seesOneEdit(root)), [".gitmodules", "docs/c.ts", "src/a.ts", "src/b.ts"]);
    await seesOneEdit(cloneOf(root));

    write(root, { "module/m.ts": "dirty\n" });
    assert.deepEqual((await measure(root)).changes[0].after, { skipped: "link" });
    assert.deepEqual(summary(await measure(join(root, "module"))), ["modified m.ts +1 -1"]);
    commit(join(root, "module"));
    assert.deepEqual(summary(await measure(root)), ["modified module +0 -0", "modified src/a.ts +1 -1"]);
  });

  it("reads index version 4", async () => {
    const root = repositoryWith({ ...BASE, [`${"long".repeat(50)}/x.ts`]: "x\n" });
    git(root, "update-index", "--index-version", "4");
    await seesOneEdit(root);
  });

  it("reads or refuses a split index", async () => {
    const root = repositoryWith(BASE);
    git(root, "update-index", "--split-index");
    if (embedded) return readsOrRefuses(root, /split index/);
    write(root, { "src/a.ts": "edited\n" });
    // Git renews the time of the shared index whenever it reads it.
    const before = digestOfFolder(root, { times: false });
    assert.deepEqual(summary(await compare(root)), ["modified src/a.ts +1 -1"]);
    assert.equal(digestOfFolder(root, { times: false }), before);
  });

  it("reads or refuses SHA-256", async () => {
    const root = scratchDirectory();
    git(root, "init", "-q", "--object-format=sha256");
    commit(root, BASE);
    write(root, { "src/b.ts": "b\n" });
    await readsOrRefuses(root, /SHA-256/);
  });

  for (const index of ["--no-sparse-index", "--sparse-index"]) {
    it(`takes no file outside a sparse checkout for deleted (${index})`, async () => {
      const root = repositoryWith(BASE);
      commit(root, { "docs/c.ts": `${lines("c")}more\n` });
      git(root, "sparse-checkout", "set", "--cone", index, "src");
      const comparison = await seesOneEdit(root);
      assert.deepEqual(
        [storedPaths(comparison), doubtKinds(comparison)],
        [["src/a.ts", "src/b.ts"], ["sparse-checkout"]],
      );
      assert.equal(summary(await measure(root, { kind: "exact", base: "HEAD~" }))[0], "modified docs/c.ts +1 -0");
    });
  }

  it("overlooks an edit that git was told to, but gives the file its true id", async () => {
    const root = repositoryWith(BASE, { "src/b.ts": "hidden\n" });
    git(root, "update-index", "--assume-unchanged", "src/b.ts");
    assert.equal((await seesOneEdit(root)).snapshot.stored.get("src/b.ts"), git(root, "hash-object", "src/b.ts"));
  });

  it("doubts a shallow clone, and takes its first commit for no evidence", async () => {
    const origin = repositoryWith(BASE);
    for (const text of ["1\n", "2\n"]) commit(origin, { "src/b.ts": text });
    const root = cloneOf(origin, "--depth=2");
    const shallow = await seesOneEdit(root);
    assert.deepEqual([doubtKinds(shallow), shallow.radius.commits_analysed], [["shallow-clone"], 1]);
    await assert.rejects(compare(root, { kind: "since", since: "HEAD~2" }), /--unshallow/);
    git(root, "fetch", "-q", "--unshallow");
    const whole = await seesOneEdit(root);
    assert.deepEqual([doubtKinds(whole), whole.radius.commits_analysed], [[], 3]);
  });

  it("fetches nothing in a partial clone, and says what it lacks", async () => {
    const origin = repositoryWith(BASE);
    commit(origin, { "src/b.ts": "2\n", "docs/c.ts": null, "docs/d.ts": `${lines("c")}more\n` });
    const root = cloneOf(origin, "--filter=blob:none");
    assert.deepEqual(doubtKinds(await seesOneEdit(root)), []);
    const { doubts, changes } = await measure(root, { kind: "exact", base: "HEAD~" });
    assert.deepEqual(
      doubts.map(({ kind, file }) => `${kind} ${file}`),
      ["partial-clone docs/c.ts", "partial-clone src/b.ts"],
    );
    assert.deepEqual(changes.find(({ path }) => path === "src/a.ts").before, { text: "a\n" });
  });

  it("reads objects through alternates", () => seesOneEdit(cloneOf(repositoryWith(BASE), "--shared")));

  const conversions = {
    "a global autocrlf": () => {
      const home = scratchDirectory();
      write(home, {
        main: `[includeIf "gitdir:**"]\n\tpath = more\n`,
        more: '[core] autocrlf = "true" ; as on Windows\n',
      });
      setVariable("GIT_CONFIG_GLOBAL", join(home, "main"));
    },
    "an eol attribute": (root) => commit(root, { ".gitattributes": "*.ts text eol=crlf\n" }),
  };
  for (const [name, configure] of Object.entries(conversions)) {
    it(`sees no change in line ends under ${name}`, async () => {
      const root = repositoryWith(BASE);
      write(root, { "src/b.ts": "b\r\n" });
      assert.deepEqual(summary(await compare(root)), ["modified src/b.ts +0 -0"]);
      write(root, { "src/b.ts": "b\n" });
      configure(root);
      write(root, { "src/b.ts": "b\r\n" });
      await seesOneEdit(root);
    });
  }

  it("sees no change in a touched file under ident, working-tree-encoding or LFS", async () => {
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash("sha256").update("data").digest("hex")}\nsize 4\n`;
    const root = repositoryWith({ ...BASE, "id.c": "$Id$\n", "wide.rc": "wide\n", "model.bin": pointer });
    write(root, { ".git/info/attributes": "*.c ident\n*.rc working-tree-encoding=UTF-16\n*.bin filter=lfs -text\n" });
    write(root, { "id.c": "$Id: 123 $\n", "wide.rc": Buffer.from("\ufeffwide\n", "utf16le"), "model.bin": "data" });
    await seesOneEdit(root);
  });

  it("honours global excludes, named or in the usual place", async () => {
    const home = scratchDirectory();
    const root = repositoryWith(BASE, { "notes.private": "x" });
    write(home, {
      "git/ignore": "*.private\n",
      config: `[core]\nexcludesFile = ${JSON.stringify(join(home, "git/ignore"))}\n`,
    });
    setVariable("XDG_CONFIG_HOME", home);
    await seesOneEdit(root);
    setVariable("XDG_CONFIG_HOME", scratchDirectory());
    setVariable("GIT_CONFIG_GLOBAL", join(home, "config"));
    await seesOneEdit(root);
  });

  posixOnly("sees a change of mode alone, unless told that modes mean nothing", async () => {
    const root = repositoryWith(BASE);
    chmodSync(join(root, "src/b.ts"), 0o755);
    assert.deepEqual(summary(await measure(root)), ["modified src/b.ts +0 -0"]);
    git(root, "config", "core.fileMode", "false");
    await seesOneEdit(root);
  });

  it("takes every file for added before the first commit", async () => {
    const root = scratchDirectory();
    git(root, "init", "-q");
    write(root, { "a.ts": "a\n", "b.ts": "b\n" });
    assert.deepEqual(summary(await measure(root, { kind: "branch" })), ["added a.ts +1 -0", "added b.ts +1 -0"]);
    git(root, "add", "--intent-to-add", "a.ts");
    const comparison = await measure(root);
    assert.deepEqual(
      [summary(comparison).length, comparison.historyEnd, comparison.radius.no_history],
      [2, undefined, ["a.ts", "b.ts"]],
    );
    await assert.rejects(compare(root, { kind: "since", since: "HEAD" }), /no commit yet/);
  });

  it("reads a detached HEAD, packed refs and a held index.lock", async () => {
    const root = repositoryWith(BASE);
    git(root, "gc", "-q");
    await seesOneEdit(root);
    git(root, "checkout", "-q", "--detach");
    write(root, { ".git/index.lock": "" });
    await seesOneEdit(root);
  });

  for (const command of ["merge", "rebase"]) {
    it(`lists the conflicts of a ${command}`, async () => {
      const root = repositoryWith(BASE);
      git(root, "checkout", "-q", "-b", "side");
      commit(root, { "src/a.ts": "side\n", "src/b.ts": "side\n" });
      git(root, "checkout", "-q", "main");
      commit(root, { "src/a.ts": "main\n", "src/b.ts": null });
      assert.throws(() => git(root, command, "side"));
      const { conflicts, changes } = await measure(root);
      assert.deepEqual(conflicts, ["src/a.ts", "src/b.ts"]);
      assert.equal(changes[0].after.text, readFileSync(join(root, "src/a.ts"), "utf8"));
    });
  }

  it("sees a staged rename", async () => {
    const root = repositoryWith(BASE);
    git(root, "mv", "docs/c.ts", "src/c.ts");
    assert.deepEqual(summary(await measure(root)), ["renamed docs/c.ts>src/c.ts +0 -0"]);
  });

  it("is not misled by the variables of a hook", async () => {
    const [root, other] = [repositoryWith(BASE), repositoryWith({ "x.ts": "x\n" })];
    const variables = {
      GIT_DIR: join(other, ".git"),
      GIT_WORK_TREE: other,
      GIT_INDEX_FILE: join(other, ".git/index"),
      GIT_PREFIX: "src/",
    };
    for (const [name, value] of Object.entries(variables)) setVariable(name, value);
    await seesOneEdit(root);
  });

  posixOnly("is not misled by settings, and runs no program that they name", async () => {
    const root = repositoryWith({ ...BASE, "é.ts": "e\n" });
    // Newer than the index, so git looks at its content.
    const later = Date.now() / 1000 + 100;
    utimesSync(join(root, "src/b.ts"), later, later);
    git(root, "add", "-A");
    const ran = join(scratchDirectory(), "ran");
    write(root, { ".git/info/attributes": "* filter=mine diff=mine\n" });
    for (const key of [
      "core.fsmonitor",
      "core.pager",
      "diff.external",
      "diff.mine.textconv",
      "filter.mine.clean",
      "filter.mine.process",
      "gpg.program",
    ])
      git(root, "config", key, `echo ${key} >> '${ran}' #`);
    const settings =
      "color.ui=always diff.noprefix=true diff.renames=copies diff.relative=true core.quotePath=true log.showSignature=true status.showUntrackedFiles=no i18n.logOutputEncoding=UTF-16 filter.mine.required=true";
    for (const setting of settings.split(" ")) git(root, "config", ...setting.split("="));
    const comparison = await seesOneEdit(root);
    assert.deepEqual([storedPaths(comparison).at(-1), comparison.radius.commits_analysed], ["é.ts", 1]);
    assert.equal(existsSync(ran), false);
  });

  it("names a corrupt index", async () => {
    await assert.rejects(compare(repositoryWith(BASE, { ".git/index": "DIRC" })), /index/);
  });

  posixOnly("does without git when it is absent, broken or not trusted", async () => {
    const root = repositoryWith(BASE);
    assert.equal((await open(root)).git.kind, embedded ? "embedded" : "native");
    assert.equal((await open(root, { trusted: false })).git.kind, "embedded");
    standIn("git", "exit 1");
    await seesOneEdit(root);
    setVariable("PATH", "");
    await seesOneEdit(root);
  });

  posixOnly("gives up on a hung git, and recovers", async () => {
    const root = repositoryWith(BASE, { "src/a.ts": "edited\n" });
    const flags = scratchDirectory();
    standIn("git", `[ -e '${flags}/hang' ] && exec sleep 60; PATH='${process.env.PATH}' exec git "$@"`);
    const repository = await open(root);
    const comparison = await repository.compare(UNCOMMITTED);
    write(flags, { hang: "" });
    setVariable("BLAST_RADIUS_GIT_TIMEOUT", "0.2");
    repository.refresh();
    const { unavailable } = await new History(repository).logicalRadius(comparison, {}, "wait");
    assert.match(unavailable ?? "", embedded ? /^$/ : /git gave no answer in 0.2 s/);
    if (!embedded) await assert.rejects(repository.compare(UNCOMMITTED), /git gave no answer in 0.2 s/);
    write(flags, { hang: null });
    setVariable("BLAST_RADIUS_GIT_TIMEOUT", undefined);
    assert.deepEqual(summary(await repository.compare(UNCOMMITTED)), ["modified src/a.ts +1 -1"]);
  });
});
