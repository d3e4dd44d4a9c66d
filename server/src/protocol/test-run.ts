// What a run of the selected tests tells while it goes, and at its end.
import type { TestCommand } from "./report";

export type TestRunEvent =
  /** `program` is what this machine starts for the command's first word. */
  | { kind: "command"; command: TestCommand; program: string }
  | { kind: "output"; text: string }
  | { kind: "not-started"; program: string; cause: string };

export interface Execution extends TestCommand {
  /** Null when the program could not be started. */
  exit_code: number | null;
}

export interface TestRun {
  /** "incomplete": nothing failed, but a program could not be started. */
  outcome: "passed" | "failed" | "incomplete" | "cancelled";
  executions: Execution[];
}
