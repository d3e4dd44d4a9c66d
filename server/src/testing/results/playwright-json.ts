// Playwright's JSON report: a suite for each file, and in it suites, specs, and a test for each project.
import { join } from "node:path";
import { listAt, textAt } from "../../base/data";
import { type Observed, readIfThere, type Site } from "./results";

const STATUSES: Record<string, Observed["status"]> = { expected: "passed", flaky: "passed", unexpected: "failed" };

const textOfError = (error: unknown): string => textAt(error, "stack") ?? textAt(error, "message") ?? "";

export function readPlaywrightJson(path: string, site: Site): Observed[] {
  const report: unknown = JSON.parse(readIfThere(path) ?? "{}");
  const casesIn = (suite: unknown, file: string | undefined, titles: string[]): Observed[] => [
    ...listAt(suite, "specs").flatMap((spec) =>
      listAt(spec, "tests").map((test): Observed => ({
        file,
        titles: [...titles, textAt(spec, "title") ?? ""],
        status: STATUSES[textAt(test, "status") ?? ""] ?? "skipped",
        message: listAt(listAt(test, "results").at(-1), "error").map(textOfError)[0],
      })),
    ),
    ...listAt(suite, "suites").flatMap((inner) => casesIn(inner, file, [...titles, textAt(inner, "title") ?? ""])),
  ];
  const root = textAt(report, "config", "rootDir") ?? "";
  return [
    ...listAt(report, "suites").flatMap((suite) =>
      casesIn(suite, site.fileOf(join(root, textAt(suite, "file") ?? "")), []),
    ),
    ...listAt(report, "errors").map((error): Observed => {
      return { file: undefined, titles: [], status: "failed", message: textOfError(error) };
    }),
  ];
}
