// The back end that runs the git program. It uses plumbing with NUL-separated output, which user settings do not alter,
// and keeps git from locking, writing, fetching, or running any program that the configuration names.
import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { UserError } from "../base/errors";
import {
  emptyIndexState,
  isEnabled,
  isPartialClone,
  type Backend,
  type CommitChanges,
  type Entry,
  type GitSettings,
  type IndexState,
  type Tree,
} from "./backend";
import type { Skipped } from "./disk";
import type { Layout } from "./layout";
import { runProgram, type RunResult } from "./program";
import { MAX_RENAME_CANDIDATES } from "./renames";
import { MAX_FILE_BYTES } from "./text";

const VARIABLES = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_NO_LAZY_FETCH: "1",
  // For a git too old to know the variable above: a fetch finds every transport forbidden.
  GIT_ALLOW_PROTOCOL: "none",
  GIT_FLUSH: "0",
  LC_ALL: "C",
  BLAST_RADIUS_EMPTY: "",
};

export class NativeGit implements Backend {
  readonly kind = "native";
  settings: GitSettings = new Map();
  private readonly stopping = new AbortController();

  private constructor(
    private readonly program: string,
    readonly layout: Layout,
  ) {
    setMaxListeners(0, this.stopping.signal);
  }

  /** Undefined when this git does not work here: it is broken, too old, or distrusts the folder's owner. */
  static async open(program: string, layout: Layout): Promise<NativeGit | undefined> {
    const git = new NativeGit(program, layout);
    const [probe, settings] = await Promise.all([git.attempt(["rev-parse", "--git-dir"]), git.attempt(LIST_SETTINGS)]);
    if (!probe.succeeded || !settings.succeeded) return undefined;
    git.settings = parseSettings(settings.output);
    return git;
  }

  async openNested(layout: Layout): Promise<Backend> {
    const nested = new NativeGit(this.program, layout);
    await nested.reload();
    return nested;
  }

  async reload(): Promise<void> {
    this.settings = parseSettings(await this.run(LIST_SETTINGS));
  }

  async resolveCommit(revision: string): Promise<string | undefined> {
    if (/^[-^]|\0/.test(revision)) return undefined;
    // A search of messages (":/text") would take the suffix for part of its text.
    return this.line([
      "rev-parse",
      "--quiet",
      "--verify",
      revision.startsWith(":/") ? revision : `${revision}^{commit}`,
    ]);
  }

  async refNames(): Promise<string[]> {
    return split(
      await this.run(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes", "refs/tags"]),
      "\n",
    );
  }

  symbolicTarget(ref: string): Promise<string | undefined> {
    return this.line(["symbolic-ref", "--quiet", ref]);
  }

  mergeBase(first: string, second: string): Promise<string | undefined> {
    return this.line(["merge-base", first, second]);
  }

  async readTree(commit: string): Promise<Tree> {
    const tree = new Map<string, Entry>();
    for (const record of split(await this.run(["ls-tree", "-r", "-z", "--full-tree", commit]))) {
      const tab = record.indexOf("\t");
      tree.set(record.slice(tab + 1), { mode: record.slice(0, 6), id: record.slice(record.indexOf(" ", 7) + 1, tab) });
    }
    return tree;
  }

  async blobSize(id: string): Promise<number | undefined> {
    return (await this.blobSizes([id])).get(id);
  }

  async readBlobs(ids: readonly string[]): Promise<(Uint8Array | Skipped)[]> {
    const sizes = await this.blobSizes(ids);
    const wanted = [...sizes].filter(([, size]) => size <= MAX_FILE_BYTES);
    const blobs = new Map<string, Uint8Array>();
    if (wanted.length > 0) {
      const output = await this.run(["cat-file", "--batch", "--buffer"], asLines(wanted.map(([id]) => id)));
      let offset = 0;
      for (const [id, size] of wanted) {
        const start = output.indexOf("\n", offset) + 1;
        if (output.toString("latin1", offset, start) !== `${id} blob ${size}\n`) break;
        blobs.set(id, output.subarray(start, start + size));
        offset = start + size + 1;
      }
    }
    return ids.map(
      (id) => blobs.get(id) ?? { skipped: (sizes.get(id) ?? 0) > MAX_FILE_BYTES ? "too-large" : "unreadable" },
    );
  }

  private async blobSizes(ids: readonly string[]): Promise<Map<string, number>> {
    const present = ids.length > 0 && isPartialClone(this.settings) ? await this.presentObjects(ids) : ids;
    const sizes = new Map<string, number>();
    if (present.length === 0) return sizes;
    for (const line of split(await this.run(["cat-file", "--batch-check", "--buffer"], asLines(present)), "\n")) {
      const [id = "", type, size] = line.split(" ");
      if (type === "blob") sizes.set(id, Number(size));
    }
    return sizes;
  }

  /** In a partial clone cat-file dies on an object that it may not fetch; rev-list can be told to pass over it. */
  private async presentObjects(ids: readonly string[]): Promise<string[]> {
    const args = ["rev-list", "--objects", "--no-walk", "--missing=allow-any", "--ignore-missing", "--stdin"];
    return split(await this.run(args, asLines(ids)), "\n").map((line) => line.trim());
  }

  async readIndex(): Promise<IndexState> {
    // To list a sparse index git expands it, which writes tree objects.
    if (isEnabled(this.settings, "index.sparse") && this.settings.get("extensions.objectformat") !== "sha256")
      return (await import("./embedded/scan")).scanWorkingTree(this);
    const [staged, dirty, others] = await Promise.all([
      this.run(["ls-files", "-z", "--stage", "-v"]),
      this.run([
        ...this.withoutFilters(),
        "diff-files",
        "-z",
        "--name-status",
        "--no-renames",
        "--ignore-submodules=all",
      ]),
      this.run(["ls-files", "-z", "--others", "--exclude-standard"]),
    ]);
    const state = emptyIndexState();
    for (const record of split(staged)) {
      // "H 100644 <id> 0\t<path>"
      const tab = record.indexOf("\t");
      const path = record.slice(tab + 1);
      state.entries.set(path, { mode: record.slice(2, 8), id: record.slice(9, tab - 2) });
      if (record[tab - 1] !== "0") state.conflicts.add(path);
      else if (record[0] !== "H") state.unwatched.add(path);
    }
    const fields = split(dirty);
    for (let at = 0; at < fields.length; at += 2)
      (fields[at] === "D" ? state.missing : state.touched).add(fields[at + 1]!);
    state.untracked = split(others).filter((path) => !path.endsWith("/"));
    return state;
  }

  /** Git runs a clean filter to check a file that was saved in the same instant as the index. */
  private withoutFilters(): string[] {
    const drivers = new Set([...this.settings.keys()].flatMap((key) => /^filter\.(.*)\.\w+$/s.exec(key)?.[1] ?? []));
    return [...drivers].flatMap((driver) =>
      ["clean", "smudge", "process", "required"].flatMap((name) =>
        // `-c` would cut such a name at its "=".
        driver.includes("=")
          ? [`--config-env=filter.${driver}.${name}=BLAST_RADIUS_EMPTY`]
          : ["-c", `filter.${driver}.${name}=`],
      ),
    );
  }

  async listCommits(end: string, limit: number, signal: AbortSignal): Promise<string[]> {
    return split(
      await this.run(["rev-list", "--no-merges", `--max-count=${limit}`, end, "--"], undefined, signal),
      "\n",
    );
  }

  async readCommits(ids: readonly string[], signal: AbortSignal): Promise<CommitChanges[]> {
    // Finding an edited rename takes the blobs, which a partial clone may lack.
    const renames = [isPartialClone(this.settings) ? "-M100%" : "-M", `-l${MAX_RENAME_CANDIDATES}`];
    const format = ["-z", "--name-status", "--format=#%H %ct", "--encoding=UTF-8", "--ignore-submodules=none"];
    const args = ["diff-tree", "--stdin", "-r", "--root", "--always", ...renames, ...format];
    const fields = split(await this.run(args, asLines(ids), signal));
    const commits: CommitChanges[] = [];
    for (let at = 0; at < fields.length;) {
      const field = fields[at++]!.trimStart();
      if (field.startsWith("#")) {
        const [id = "", time] = field.slice(1).split(" ");
        commits.push({ id, time: Number(time), files: [] });
      } else {
        const oldPath = field.startsWith("R") ? fields[at++] : undefined;
        commits.at(-1)?.files.push({ path: fields[at++]!, added: field === "A", oldPath });
      }
    }
    return commits;
  }

  dispose(): void {
    this.stopping.abort();
  }

  private attempt(args: readonly string[], input?: string, signal = this.stopping.signal): Promise<RunResult> {
    // Empty rather than "false", which a git before 2.35 would take for the name of a program.
    const guards = ["--no-pager", "-c", "core.fsmonitor="];
    // Other commands load the index for nothing, and expand a sparse one. A missing file is an empty index.
    const needsIndex = args.includes("ls-files") || args.includes("diff-files");
    const index = join(this.layout.gitDirectory, needsIndex ? "index" : "no-index");
    const variables = { ...VARIABLES, GIT_INDEX_FILE: index };
    return runProgram(this.program, [...guards, ...args], { cwd: this.layout.root, variables, input, signal });
  }

  private async run(args: readonly string[], input?: string, signal?: AbortSignal): Promise<Buffer> {
    const { succeeded, output, complaint } = await this.attempt(args, input, signal);
    if (succeeded) return output;
    const remedy = isPartialClone(this.settings)
      ? 'this partial clone may lack objects, which "git fetch --refetch --no-filter" brings'
      : 'check it with "git status" and "git fsck"';
    throw new UserError(`git could not read ${this.layout.root} (${complaint}); ${remedy}.`);
  }

  private async line(args: readonly string[]): Promise<string | undefined> {
    const { succeeded, output } = await this.attempt(args);
    return succeeded ? output.toString().trim() : undefined;
  }
}

const LIST_SETTINGS = ["config", "--list", "-z"];

function parseSettings(output: Buffer): GitSettings {
  return new Map(
    split(output).map((record) => {
      const end = record.indexOf("\n");
      return end < 0 ? [record, "true"] : [record.slice(0, end), record.slice(end + 1)];
    }),
  );
}

function split(output: Buffer, terminator = "\0"): string[] {
  return output.toString().split(terminator).slice(0, -1);
}

function asLines(lines: readonly string[]): string {
  return `${lines.join("\n")}\n`;
}
