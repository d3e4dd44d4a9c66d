// A thread that extracts the facts of batches of files, one batch after the other.
import { on } from "node:events";
import { parentPort } from "node:worker_threads";
import type { Job } from "./extract";
import { runJobs } from "./jobs";

async function serve(): Promise<void> {
  for await (const [jobs] of on(parentPort!, "message")) {
    const results = await runJobs(jobs as Job[]);
    parentPort!.postMessage(
      results,
      results.map(({ bytes }) => bytes.buffer as ArrayBuffer),
    );
  }
}

void serve();
