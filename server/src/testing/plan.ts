// What one run is to do in one checkout. It refers to no graph, so it holds while the analysis moves on.
import type { TestCommand } from "../protocol/report";
import type { NotRun } from "../protocol/test-run";
import type { RunnerCommand, SelectedFile } from "./runners/runner";

export interface PlannedCommand extends RunnerCommand {
  /** From the checkout's root, which is ".". */
  cwd: string;
}

export interface TestPlan {
  /** The checkout, from the repository's root: "" but for a sibling that a seam leads to. */
  home: string;
  commands: PlannedCommand[];
  /** What the commands must be seen to run. */
  selected: SelectedFile[];
  /** Selected, and left out from the start. */
  notRun: NotRun[];
}

/** What a Report says of a command. Only a plan is ever run, so nothing that came from outside is started. */
export const shownCommand = ({ cwd, argv, env = {} }: PlannedCommand): TestCommand =>
  Object.keys(env).length > 0 ? { cwd, argv, env } : { cwd, argv };
