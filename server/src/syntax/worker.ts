// A thread that extracts the facts of batches of files.
import { parentPort } from "node:worker_threads";
import { type Job, runJobs } from "./jobs";

parentPort!.on("message", (jobs: Job[]) => {
  void runJobs(jobs).then((results) =>
    parentPort!.postMessage(
      results,
      results.map(({ bytes }) => bytes.buffer as ArrayBuffer),
    ),
  );
});
