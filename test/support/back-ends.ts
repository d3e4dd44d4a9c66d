// Runs the same tests of a repository on both git back ends.
import { createHash } from "node:crypto";
import { chmodSync, lstatSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Repository } from "../../server/src/repository/repository";
import type { ChangeSource, Comparison } from "../../server/src/repository/types";
import { scratchDirectory } from "./repository";

export const UNCOMMITTED = { kind: "uncommitted" } as const;
export const posixOnly = process.platform === "win32" ? it.skip : it;

const undoSteps: (() => unknown)[] = [];

/** Until the end of the test. */
export function setVariable(name: string, value: string | undefined) {
  const assign = (next) => (next === undefined ? delete process.env[name] : (process.env[name] = next));
  const old = process.env[name];
  undoSteps.push(() => assign(old));
  assign(value);
}

export function onBothBackEnds(title: string, tests: (embedded: boolean) => void) {
  for (const kind of ["native", "embedded"]) {
    describe(`${title} (${kind} git)`, () => {
      beforeEach(() => setVariable("BLAST_RADIUS_GIT", kind));
      afterEach(async () => {
        for (const undo of undoSteps.splice(0).reverse()) await undo();
      });
      tests(kind === "embedded");
    });
  }
}

export async function open(root: string, options?: { trusted: boolean }) {
  const repository = await Repository.open(root, options);
  undoSteps.push(() => repository.dispose());
  return repository;
}

export const compare = async (root: string, source: ChangeSource = UNCOMMITTED) => (await open(root)).compare(source);

/** Such as "modified a.ts +1 -1" and "renamed a.ts>b.ts +0 -0". */
export const summary = ({ changes }: Comparison) =>
  changes.map(
    ({ status, oldPath, path, linesAdded, linesDeleted }) =>
      `${status} ${oldPath ? `${oldPath}>` : ""}${path} +${linesAdded} -${linesDeleted}`,
  );

export const storedPaths = ({ snapshot }: Comparison) => [...snapshot.stored.keys()].sort();
export const doubtKinds = ({ doubts }: Comparison) => doubts.map(({ kind }) => kind);

/** Ten distinct lines, enough for git to recognise the file after an edit. */
export const lines = (word: string, count = 10) =>
  Array.from({ length: count }, (_, index) => `${word} line ${index}\n`).join("");

/** Puts a shell script first on PATH. */
export function standIn(name: string, script: string) {
  const directory = scratchDirectory();
  writeFileSync(join(directory, name), `#!/bin/sh\n${script}\n`);
  chmodSync(join(directory, name), 0o755);
  setVariable("PATH", directory + delimiter + process.env.PATH);
}

/** Changes if any file under `root`, .git included, is written. */
export function digestOfFolder(root: string, { times = true } = {}) {
  const hash = createHash("sha1");
  for (const name of readdirSync(root, { recursive: true, encoding: "utf8" }).sort()) {
    const stats = lstatSync(join(root, name));
    hash.update(`${name} ${times && stats.mtimeMs}`).update(stats.isFile() ? readFileSync(join(root, name)) : "");
  }
  return hash.digest("hex");
}
