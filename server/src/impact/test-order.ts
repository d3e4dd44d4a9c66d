// The order of the tests to run: nearest to the change first, since those fail first and say most.
import { compareText, directoryOf, fileNameOf } from "../base/paths";
import type { SelectedTest } from "../protocol/report";

/** A test that the change edits, then one that runs it, one that only loads it, and one with no known chain. */
const BASES: Record<SelectedTest["basis"], number> = {
  changed: 0,
  calls: 1,
  route: 1,
  coverage: 1,
  seam: 2,
  imports: 3,
  fallback: 4,
};

/** `cart.test.ts`, `test_cart.py` and `CartTests.java` are all about "cart". */
function subjectOf(path: string): string {
  const stem = fileNameOf(path).split(".", 1)[0]!;
  return stem.replace(/^tests?|(tests?|specs?)$|[-_]/gi, "").toLowerCase();
}

function sharedDirectories(a: string, b: string): number {
  const others = directoryOf(b).split("/");
  return directoryOf(a)
    .split("/")
    .filter((name) => others.includes(name)).length;
}

/** Lower is nearer, and an earlier number counts more. */
function remotenessOf({ file, tier, basis, proof }: SelectedTest): number[] {
  const changed = proof.at(-1)?.file ?? file;
  const between = proof.filter((step) => step.file !== file && step.file !== changed).length;
  const isOwnTest = subjectOf(file) === subjectOf(changed);
  const shared = proof.length > 0 ? sharedDirectories(file, changed) : 0;
  return [Number(tier === "possible"), BASES[basis], between, Number(!isOwnTest), proof.length, -shared];
}

export function nearestFirst(tests: readonly SelectedTest[]): SelectedTest[] {
  return tests
    .map((test) => ({ test, remoteness: remotenessOf(test) }))
    .sort((a, b) => {
      const differs = a.remoteness.findIndex((value, index) => value !== b.remoteness[index]);
      return differs < 0 ? compareText(a.test.file, b.test.file) : a.remoteness[differs]! - b.remoteness[differs]!;
    })
    .map(({ test }) => test);
}
