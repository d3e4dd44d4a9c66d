// One worker thread. If it dies, this thread does its work instead, so the answer is the same.
import { Worker } from "node:worker_threads";
import { builtFile } from "../base/built-file";
import type { Job } from "./extract";
import { type JobResult, runJobs } from "./jobs";

export class ParsingThread {
  private readonly worker = new Worker(builtFile("worker.js"), { resourceLimits: { maxYoungGenerationSizeMb: 16 } });
  private isDead = false;
  /** It answers batches in the order that it is given them. */
  private readonly waiting: ((results: JobResult[] | undefined) => void)[] = [];

  constructor() {
    const die = (): void => {
      this.isDead = true;
      for (const answer of this.waiting.splice(0)) answer(undefined);
    };
    this.worker.on("message", (results: JobResult[]) => this.waiting.shift()?.(results));
    this.worker.on("error", die).on("exit", die);
  }

  async run(jobs: readonly Job[]): Promise<JobResult[]> {
    if (this.isDead) return runJobs(jobs);
    const results = await new Promise<JobResult[] | undefined>((resolve) => {
      this.waiting.push(resolve);
      this.worker.postMessage(jobs);
    });
    return results ?? runJobs(jobs);
  }

  /** Its memory, which a parser never gives back, goes with it. */
  async stop(): Promise<void> {
    await this.worker.terminate();
  }
}
