import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { findGit, usualPlaces } from "../../server/src/repository/find-git";
import { startOf, withUpperCaseDrive } from "../../server/src/testing/environment";
import { scratchDirectory, write } from "../support/repository";

const isWindows = process.platform === "win32";
const PYTHON = isWindows ? "Scripts/python.exe" : "bin/python";

function folderWith(files: Record<string, string>) {
  const root = scratchDirectory();
  write(root, files);
  for (const path of Object.keys(files)) chmodSync(join(root, path), 0o755);
  return root;
}

describe("starting a program", () => {
  const { env } = process;
  beforeEach(() => (process.env = { ...env, VIRTUAL_ENV: "", CONDA_PREFIX: "/conda" }));
  afterEach(() => (process.env = env));

  const python = (root: string, cwd: string, chosen?: string) =>
    startOf({ cwd }, { argv: ["python", "-V"] }, { root, python: chosen })!;

  it("takes the chosen Python, else the project's nearest, else the active one", () => {
    const root = folderWith({ [`.venv/${PYTHON}`]: "", [`api/venv/${PYTHON}`]: "", [`chosen/${PYTHON}`]: "" });
    const own = join(root, "api/venv", PYTHON);
    assert.deepEqual(python(root, "api").argv, [own, "-V"]);
    assert.equal(python(root, "web").argv[0], join(root, ".venv", PYTHON));
    assert.equal(python(root, "api", join(root, "chosen", PYTHON)).argv[0], join(root, "chosen", PYTHON));
    assert.equal(python(scratchDirectory(), ".").argv[0], "python");
    assert.ok(Object.values(python(root, "api").env).some((value) => value?.startsWith(dirname(own) + delimiter)));
  });

  it("asks Poetry where its environment is", function () {
    if (isWindows) this.skip();
    const root = folderWith({
      "poetry.lock": "",
      [`far/${PYTHON}`]: "",
      "bin/poetry": '#!/bin/sh\necho "${CONDA_PREFIX:-$PWD/far}"\n',
    });
    process.env.PATH = join(root, "bin");
    assert.equal(python(root, ".").argv[0], join(root, "far", PYTHON));
  });

  it("starts an installed runner directly when its package manager is not on PATH, and a missing one not at all", () => {
    const program = `node_modules/.bin/jest${isWindows ? ".cmd" : ""}`;
    const start = (root: string) =>
      startOf(
        { cwd: ".", installed: { name: "jest", words: 3 } },
        { argv: ["pnpm", "exec", "jest", "a.js"] },
        { root },
      );
    const root = folderWith({ [program]: "" });
    process.env.PATH = "";
    assert.deepEqual(start(root)?.argv, [join(root, program), "a.js"]);
    assert.equal(start(scratchDirectory()), undefined);
  });

  it("adds to NODE_OPTIONS, through which Plug'n'Play loads", () => {
    process.env.NODE_OPTIONS = "--require ./.pnp.cjs";
    const started = startOf({ cwd: ".", env: { NODE_OPTIONS: "--no-warnings" } }, { argv: ["node"] }, { root: "/" });
    assert.equal(started?.env.NODE_OPTIONS, "--require ./.pnp.cjs --no-warnings");
  });

  it("gives a drive its upper-case letter", () =>
    assert.deepEqual([String.raw`c:\shop`, "/c:/shop"].map(withUpperCaseDrive), [String.raw`C:\shop`, "/c:/shop"]));

  it("takes the first git that the editor names and that exists, before PATH's", () => {
    const root = folderWith({ "own/git": "" });
    process.env.BLAST_RADIUS_GIT_PATH = ["none/git", "own/git"].map((path) => join(root, path)).join(delimiter);
    assert.equal(findGit(), join(root, "own/git"));
  });

  it("passes over the git of macOS while it is a stub, and knows where Windows installs git", () => {
    process.env.PATH = "/usr/bin";
    assert.notEqual(
      findGit("darwin", () => false),
      "/usr/bin/git",
    );
    assert.deepEqual(usualPlaces("win32", { ProgramFiles: "P", LocalAppData: "L" }), [
      join("P/Git/cmd/git.exe"),
      join("L/Programs/Git/cmd/git.exe"),
    ]);
  });
});
