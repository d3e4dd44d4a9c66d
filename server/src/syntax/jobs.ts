import { encodeFacts } from "../facts/codec";
import type { Content } from "../repository/types";
import { extractFacts } from "./extract";

export interface Job {
  content: Content;
  extension: string;
}

export interface JobResult {
  bytes: Uint8Array;
  repeatable: boolean;
}

export async function runJobs(jobs: readonly Job[]): Promise<JobResult[]> {
  const results: JobResult[] = [];
  for (const { content, extension } of jobs) {
    const { facts, repeatable } = await extractFacts(content, extension);
    results.push({ bytes: encodeFacts(facts), repeatable });
  }
  return results;
}
