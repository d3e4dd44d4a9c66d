// The git program, for the two commands that need more than a change: listing commits to replay, and fetching in CI.
import { execFile } from "node:child_process";

const TIMEOUT_MS = 10 * 60 * 1000;

/** What git printed, or undefined if it failed. */
export function git(root: string, args: readonly string[], variables: object = {}): Promise<string | undefined> {
  const env = { ...process.env, GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", ...variables };
  // With -C and not a working directory, since Windows looks for programs in the latter.
  return new Promise((resolve) => {
    execFile("git", ["-C", root, ...args], { env, timeout: TIMEOUT_MS, maxBuffer: Infinity }, (error, output) =>
      resolve(error ? undefined : output),
    );
  });
}
