// Runs mocha inside a process that is already going, such as VS Code's extension host.
import Mocha from "mocha";

export interface Counts {
  passed: number;
  failed: number;
}

/** `load` defines the tests. */
export function runMocha(load: () => void, pattern: string, print: (line: string) => void) {
  const mocha = new Mocha({ timeout: 180_000, grep: pattern, reporter: class {} });
  mocha.suite.emit("pre-require", globalThis, "", mocha);
  load();
  const counts = { passed: 0, failed: 0 };
  return new Promise<Counts>((resolve) => {
    mocha
      .run(() => resolve(counts))
      .on("suite", ({ title }) => title && print(`  ${title}`))
      .on("pass", ({ title, duration }) => (counts.passed++, print(`    ✔ ${title} (${duration} ms)`)))
      .on(
        "fail",
        ({ title }, error) => (counts.failed++, print(`    ✘ ${title}\n${error.stack.replace(/^/gm, "        ")}`)),
      );
  });
}
