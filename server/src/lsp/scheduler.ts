// Decides when to analyse: after a short pause in the changes, or at once when someone asks. One analysis runs at
// a time, a result that newer changes have overtaken is dropped, and no timer runs while nothing changes.

export interface Work<T> {
  compute(): Promise<T>;
  publish(result: T): void;
  fail(error: unknown): void;
}

interface Question<T> {
  version: number;
  answer(result: T): void;
  reject(error: unknown): void;
}

export class Scheduler<T> {
  private version = 0;
  private latest: { version: number; result: T } | undefined;
  private questions: Question<T>[] = [];
  private timer: NodeJS.Timeout | undefined;
  private running = false;
  private stopped = false;

  constructor(private readonly work: Work<T>) {}

  /** The latest result covers every change so far. */
  get upToDate(): boolean {
    return this.latest?.version === this.version;
  }

  invalidate(pauseMilliseconds: number): void {
    this.version++;
    clearTimeout(this.timer);
    if (this.stopped) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      void this.run();
    }, pauseMilliseconds);
  }

  /** Reads a result that covers every change so far. `read` is called before any later analysis starts. */
  ask<R>(read: (result: T) => R): Promise<R> {
    return new Promise((resolve, reject) => {
      const answer = (result: T): void => {
        try {
          resolve(read(result));
        } catch (error) {
          reject(error);
        }
      };
      if (this.stopped) return reject(new Error("The repository was closed."));
      if (this.latest && this.upToDate) return answer(this.latest.result);
      this.questions.push({ version: this.version, answer, reject });
      void this.run();
    });
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
    for (const question of this.questions.splice(0)) question.reject(new Error("The repository was closed."));
  }

  private async run(): Promise<void> {
    if (this.running || this.stopped) return;
    this.running = true;
    let version: number;
    do {
      clearTimeout(this.timer);
      this.timer = undefined;
      version = this.version;
      await this.runOnce(version);
    } while (!this.stopped && (this.questions.length > 0 || (version !== this.version && !this.timer)));
    this.running = false;
  }

  private async runOnce(version: number): Promise<void> {
    const due = (): Question<T>[] => this.questions.filter((question) => question.version <= version);
    try {
      const result = await this.work.compute();
      if (this.stopped) return;
      this.latest = { version, result };
      if (this.upToDate || due().length > 0) this.work.publish(result);
      for (const question of due()) question.answer(result);
    } catch (error) {
      if (this.stopped) return;
      this.work.fail(error);
      for (const question of due()) question.reject(error);
    }
    this.questions = this.questions.filter((question) => question.version > version);
  }
}
