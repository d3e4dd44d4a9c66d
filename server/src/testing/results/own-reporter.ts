// The results that our own reporters (testing/reporters/) write: a line of JSON for each case, as soon as it ends.
import { join } from "node:path";
import { builtFile } from "../../base/built-file";
import { attempt } from "../../base/cache-file";
import { type Observed, readIfThere, type Site } from "./results";

export const reporterFile = (name: string): string => builtFile(join("reporters", name));

export function ownReporter(site: Site): { env: Record<string, string>; read(): Observed[] | undefined } {
  const path = join(site.scratch, "results.jsonl");
  return {
    env: { BLAST_RADIUS_RESULTS: path },
    // Undefined when the reporter never started. A runner that dies may leave half a line.
    read: () =>
      readIfThere(path)
        ?.split("\n")
        .flatMap((line) => attempt(() => JSON.parse(line) as Observed) ?? [])
        .map((each) => ({ ...each, file: each.file ? site.fileOf(each.file) : undefined })),
  };
}
