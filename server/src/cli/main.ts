// The command line. Exit 0: answered. Exit 1: a gate failed. Exit 2: no answer, and one line that says why.
import { CommanderError } from "commander";
import { UserError } from "../base/errors";
import { note, tolerateClosedPipes } from "./output";
import { createProgram } from "./program";

function fail(error: unknown): void {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  process.exitCode = 2;
  if (error instanceof UserError) note(error.message);
  else if (process.env.BLAST_RADIUS_DEBUG) console.error(error);
  else note(`${error instanceof Error ? error.message : String(error)}; set BLAST_RADIUS_DEBUG=1 to see where`);
}

/** Whether a command ran to its answer. */
export async function run(): Promise<boolean> {
  tolerateClosedPipes();
  try {
    await createProgram((status) => (process.exitCode = status)).parseAsync();
    return true;
  } catch (error) {
    fail(error);
    return false;
  }
}
