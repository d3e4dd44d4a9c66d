import { encodeFacts } from "../facts/codec";
import { extractFacts, type Job } from "./extract";

export interface JobResult {
  bytes: Uint8Array;
  repeatable: boolean;
}

export async function runJobs(jobs: readonly Job[]): Promise<JobResult[]> {
  const results: JobResult[] = [];
  for (const job of jobs) {
    const { facts, repeatable } = await extractFacts(job);
    results.push({ bytes: encodeFacts(facts), repeatable });
  }
  return results;
}
