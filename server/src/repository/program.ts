// Runs git and gh: no shell, no prompt, and a time limit.
import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { UserError } from "../base/errors";

const DEFAULT_TIMEOUT_SECONDS = 60;

/** These say which user settings to read. Every other `GIT_*` variable describes someone else's git command. */
const KEPT_GIT_VARIABLES = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH|SSL_\w+)$/;

export interface RunOptions {
  cwd: string;
  variables: Record<string, string>;
  input?: string;
  signal?: AbortSignal;
}

export interface RunResult {
  succeeded: boolean;
  output: Buffer;
  /** One line of stderr. */
  complaint: string;
}

/** Looks only in the absolute folders of PATH: Windows would otherwise run a git.exe that the repository holds. */
export function programsOnPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, process.platform === "win32" ? `${name}.exe` : name));
}

export const findProgram = (name: string): string | undefined => programsOnPath(name).find(isProgram);

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function runProgram(program: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  const seconds =
    Number(process.env.BLAST_RADIUS_GIT_TIMEOUT) > 0
      ? Number(process.env.BLAST_RADIUS_GIT_TIMEOUT)
      : DEFAULT_TIMEOUT_SECONDS;
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith("GIT_") || KEPT_GIT_VARIABLES.test(name),
  );
  return new Promise((resolve, reject) => {
    const { cwd, signal } = options;
    signal?.throwIfAborted();
    const env = { ...Object.fromEntries(inherited), ...options.variables };
    const child = spawn(program, args, { cwd, env, windowsHide: true });
    const output: Buffer[] = [];
    const errors: Buffer[] = [];

    const release = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    };
    const fail = (message: string): void => {
      release();
      child.kill("SIGKILL");
      // A grandchild may hold the pipes open, and would keep this process alive.
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      reject(new UserError(`${basename(program)} ${message}`));
    };
    const abort = (): void => fail("was stopped.");
    const timer = setTimeout(
      () => fail(`gave no answer in ${seconds} s; check that it works in ${cwd}, or raise BLAST_RADIUS_GIT_TIMEOUT.`),
      Math.min(seconds * 1000, 2 ** 31 - 1),
    );
    signal?.addEventListener("abort", abort);

    child.on("error", (error) => fail(`could not be run in ${cwd}: ${error.message}.`));
    child.on("close", (status) => {
      release();
      const lines = Buffer.concat(errors).toString().trim().split(/\r?\n/);
      const complaint = lines.find((line) => /^(fatal|error):/.test(line)) ?? (lines[0] || `exit status ${status}`);
      resolve({ succeeded: status === 0, output: Buffer.concat(output), complaint });
    });
    child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => errors.push(chunk));
    // A program that exits before reading its input says why through its status.
    child.stdin.on("error", () => undefined).end(options.input);
  });
}
