// Results go to stdout; progress, notes and errors to stderr.
import { printable } from "../protocol/wording";
import type { TerminalOptions } from "../report/terminal";

const PROGRESS_DELAY_MS = 400;

/** A reader that has had enough, such as `head`, is no failure. Any other fault is reported by `print`. */
export function tolerateClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
}

/** Resolves once the text has left the process. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (error && error.code !== "EPIPE" && error.code !== "ERR_STREAM_DESTROYED") reject(error);
      else resolve();
    });
  });
}

export function printLines(lines: readonly string[], terminator = "\n"): Promise<void> {
  return print(lines.map((line) => line + terminator).join(""));
}

export function note(message: string): void {
  process.stderr.write(`blast-radius: ${printable(message.trim().replace(/\s*\n\s*/g, " "))}\n`);
}

export function terminalOptions(): TerminalOptions {
  const { isTTY, columns } = process.stdout;
  const { NO_COLOR, TERM, COLUMNS } = process.env;
  return { width: (isTTY && columns) || Number(COLUMNS) || 120, colour: isTTY && !NO_COLOR && TERM !== "dumb" };
}

/** Shown only on a terminal, and only once the wait is long enough to notice. */
export class Progress {
  private nextDraw = Date.now() + PROGRESS_DELAY_MS;
  private drawn = false;

  update(done: number, total: number): void {
    if (done >= total) return this.clear();
    if (!process.stderr.isTTY || Date.now() < this.nextDraw) return;
    process.stderr.write(`\rIndexing ${done} of ${total} files`);
    this.nextDraw = Date.now() + 100;
    this.drawn = true;
  }

  clear(): void {
    if (this.drawn) process.stderr.write("\r\u001b[K");
    this.drawn = false;
  }
}

export function firstFew(names: readonly string[]): string {
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}
