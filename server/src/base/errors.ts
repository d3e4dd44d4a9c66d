/** A fault in what the user gave us. Its message is one line that names the cause and the remedy. */
export class UserError extends Error {
  constructor(
    message: string,
    /** Lets an adapter show a state of its own instead of an error. */
    readonly code: "no-repository" | "unsupported-layout" | "invalid-input" = "invalid-input",
  ) {
    super(message);
  }
}

/** For callers that can show no warning: a script would never learn that a setting was ignored. */
export function refuseProblems(problems: readonly { file: string; line?: number; message: string }[]): void {
  const [problem, ...others] = problems;
  if (problem === undefined) return;
  const where = problem.line === undefined ? problem.file : `${problem.file}:${problem.line}`;
  throw new UserError(`${where}: ${problem.message}${others.length > 0 ? ` (and ${others.length} more)` : ""}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
