// The JSON report of jest, which vitest also writes.
import { listAt, textAt, textsAt } from "../../base/data";
import { type Observed, readIfThere, type Site } from "./results";

export function readJestJson(path: string, site: Site): Observed[] {
  return listAt(JSON.parse(readIfThere(path) ?? "{}"), "testResults").flatMap((suite) => {
    const file = site.fileOf(textAt(suite, "name") ?? "");
    const cases = listAt(suite, "assertionResults").map((test): Observed => {
      const status = textAt(test, "status");
      return {
        file,
        titles: [...textsAt(test, "ancestorTitles").filter(Boolean), textAt(test, "title") ?? ""],
        status: status === "passed" || status === "failed" ? status : "skipped",
        message: textsAt(test, "failureMessages").join("\n") || undefined,
      };
    });
    if (textAt(suite, "status") !== "failed" || cases.some(({ status }) => status === "failed")) return cases;
    const message = textAt(suite, "message") || "A hook failed; the runner's output says why.";
    return [...cases, { file, titles: [], status: "failed", message }];
  });
}
