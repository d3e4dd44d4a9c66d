// On its way to `, strict?: boolean`, a parameter reads as required. So a new error waits until typing pauses in the
// file that causes it. Errors that are shown already stay, and those that are mended go at once.
import type { Finding } from "../protocol/findings";

/** Longer than the time between two keys, and shorter than a look at the screen. */
const PAUSE_MILLISECONDS = 750;
const LATE_MILLISECONDS = 15;
const CATCH_UP_MILLISECONDS = 100;

/** Without its line and its reason, which change while it stays the same error. */
const identityOf = ({ file, message }: Finding): string => `${file}\0${message.split(": ")[0]}`;

export class SteadyErrors {
  private typedFile: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private shown = new Set<string>();
  private isHolding = false;

  /** `release` is called when errors that were held back are due. */
  constructor(private readonly release: () => void) {}

  typedIn(file: string): void {
    this.typedFile = file;
    this.waitForPause(PAUSE_MILLISECONDS);
  }

  /** A timer that fires late was kept waiting by an analysis, and so were the keys that came meanwhile. */
  private waitForPause(milliseconds: number): void {
    clearTimeout(this.timer);
    const due = performance.now() + milliseconds;
    const check = (): void =>
      performance.now() - due > LATE_MILLISECONDS ? this.waitForPause(CATCH_UP_MILLISECONDS) : this.endPause();
    this.timer = setTimeout(check, milliseconds);
  }

  /** Whoever asks for the Report gets all its errors first. */
  endPause(): void {
    this.stop();
    if (this.isHolding) this.release();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.typedFile = undefined;
  }

  toShow(findings: readonly Finding[]): Finding[] {
    const isHeld = (finding: Finding): boolean =>
      this.typedFile !== undefined &&
      finding.code === "broken-call" &&
      finding.related[0]?.file === this.typedFile &&
      !this.shown.has(identityOf(finding));
    const due = findings.filter((finding) => !isHeld(finding));
    this.isHolding = due.length < findings.length;
    this.shown = new Set(due.filter(({ code }) => code === "broken-call").map(identityOf));
    return due;
  }
}
