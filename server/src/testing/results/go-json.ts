// The events of `go test -json`. A subtest counts as an instance of the function that starts it.
import { attempt } from "../../base/cache-file";
import { append } from "../../base/collections";
import type { Launch, Observed } from "./results";

interface Event {
  Action?: string;
  Package?: string;
  ImportPath?: string;
  Test?: string;
  Output?: string;
}

const STATUSES: Record<string, Observed["status"]> = { pass: "passed", fail: "failed", skip: "skipped" };
const PROGRESS = /^(=== (RUN|PAUSE|CONT|NAME)|\s*--- (PASS|SKIP))/;
const NOT_BUILT = "build constraints exclude all Go files";

export function goJson(argv: string[], fileOf: (importPath: string, test: string) => string | undefined): Launch {
  const observed: Observed[] = [];
  /** By package and test, what each test that has not ended has printed. */
  const running = new Map<string, string[]>();
  const complaints: string[] = [];
  let hasCrashed = false;

  function end(key: string, status: Observed["status"]): string {
    const [importPath, test] = key.split(" ") as [string, string];
    const output = status === "failed" ? (running.get(key) ?? []).join("") : "";
    running.delete(key);
    const message = output.replace(/^--- FAIL.*\n/m, "").replace(/^ {4}/gm, "") || undefined;
    observed.push({ file: fileOf(importPath, test), titles: [test], status, message });
    return output;
  }

  function hear(line: string): string {
    const event = line.startsWith("{") ? attempt(() => JSON.parse(line) as Event) : undefined;
    const { Action = "", Package = "", Test, Output = event ? "" : line } = event ?? {};
    hasCrashed ||= /^(panic|fatal error): /.test(Output);
    if (Test === undefined) {
      if (!event || Action === "build-output") complaints.push(Output);
      // A test that is still running when its package fails has crashed it, or run out of time.
      const cut = Action === "fail" ? [...running.keys()].filter((key) => key.startsWith(`${Package} `)) : [];
      return cut.map((key) => end(key, "failed")).join("") + (Output === "PASS\n" ? "" : Output);
    }
    const key = `${Package} ${Test.split("/")[0]}`;
    if (Action === "run" && !running.has(key)) running.set(key, []);
    if (Action === "output" && !PROGRESS.test(Output)) {
      if (!running.has(key)) return Output;
      append(running, key, Output);
    }
    return Object.hasOwn(STATUSES, Action) && !Test.includes("/") ? end(key, STATUSES[Action]!) : "";
  }

  return {
    argv,
    hear,
    read() {
      const causes = complaints.filter((line) => !/^(#|go: downloading|package )/.test(line));
      const isForAnotherSystem = complaints.some((line) => line.includes(NOT_BUILT));
      return {
        observed,
        isExitHarmless: isForAnotherSystem && causes.every((line) => line.includes(NOT_BUILT)),
        whyMissing: hasCrashed
          ? "a panic ended its package's tests"
          : (causes[0]?.trim() ?? "go test did not run it; it may be built only for another system"),
      };
    },
  };
}
