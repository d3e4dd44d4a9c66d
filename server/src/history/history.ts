// The logical radius of a change. History is read once for each base, in the background if the caller cannot wait.
import type { LogicalRadius } from "../protocol/report";
import type { Repository } from "../repository/repository";
import type { Comparison } from "../repository/types";
import { CoChangeIndex, type CoChangeOptions } from "./co-change";
import { readCommitLog } from "./commit-log";

/** A history that could not be read is tried again after this long, not on each keystroke. */
const RETRY_MILLISECONDS = 60_000;
/** An editor's base, and that of a question about another change. */
const REMEMBERED_BASES = 2;

type Outcome = { index: CoChangeIndex } | { problem: string; time: number };

interface Reading {
  finished: Promise<Outcome>;
  outcome?: Outcome;
  /** Someone was told to come back. */
  isAwaited: boolean;
  /** Callers in "wait" mode, for whom it must run to its end. */
  waiters: number;
  stopping: AbortController;
}

export class History {
  private readonly readings = new Map<string, Reading>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly repository: Repository,
    private readonly onReady?: () => void,
  ) {}

  /** With "background", undefined until the history is read; then `onReady` is called. */
  async logicalRadius(
    comparison: Comparison,
    options: CoChangeOptions,
    mode: "wait" | "background",
  ): Promise<LogicalRadius | undefined> {
    if (comparison.historyEnd === undefined) return emptyIndex().logicalRadius(comparison, options);
    const reading = this.readingFor(comparison);
    if (mode === "wait") {
      reading.waiters++;
      await reading.finished;
      reading.waiters--;
    }
    const { outcome } = reading;
    if (!outcome) {
      reading.isAwaited = true;
      return undefined;
    }
    if ("index" in outcome) return outcome.index.logicalRadius(comparison, options);
    return { ...emptyIndex().logicalRadius(comparison, options), unavailable: outcome.problem };
  }

  prepare(comparison: Comparison): void {
    if (comparison.historyEnd !== undefined) this.readingFor(comparison);
  }

  dispose(): void {
    for (const { stopping } of this.readings.values()) stopping.abort();
    this.readings.clear();
  }

  private readingFor({ historyEnd = "", doubts }: Comparison): Reading {
    // The same commit has more history once its clone is no longer shallow.
    const key = `${historyEnd} ${doubts.some(({ kind }) => kind === "shallow-clone")}`;
    let reading = this.readings.get(key);
    const outcome = reading?.outcome;
    if (!reading || (outcome && "problem" in outcome && Date.now() - outcome.time > RETRY_MILLISECONDS))
      reading = this.startReading(historyEnd);
    this.readings.delete(key);
    this.readings.set(key, reading);
    for (const [oldKey, old] of [...this.readings].slice(0, -REMEMBERED_BASES)) {
      if (old.waiters > 0) continue;
      old.stopping.abort();
      this.readings.delete(oldKey);
    }
    return reading;
  }

  /** One at a time, so that each finds in the cache what the one before it read. */
  private startReading(end: string): Reading {
    const stopping = new AbortController();
    const finished = this.queue
      .then(async (): Promise<Outcome> => ({
        index: new CoChangeIndex(await readCommitLog(this.repository.git, end, stopping.signal)),
      }))
      .catch((error: unknown): Outcome => ({
        problem: error instanceof Error ? error.message : String(error),
        time: Date.now(),
      }))
      .then((outcome) => {
        reading.outcome = outcome;
        if (reading.isAwaited && !stopping.signal.aborted) queueMicrotask(() => this.onReady?.());
        return outcome;
      });
    const reading: Reading = { finished, isAwaited: false, waiters: 0, stopping };
    this.queue = finished;
    return reading;
  }
}

function emptyIndex(): CoChangeIndex {
  return new CoChangeIndex({ end: "", paths: [], commits: [], spare: [] });
}
