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

interface Whereabouts {
  /** `cart.test.ts`, `test_cart.py` and `CartTests.java` are all about "cart". */
  subject: string;
  directories: string[];
}

/** By path. A wide edit orders thousands of tests on each keystroke. */
const known = new Map<string, Whereabouts>();

function whereaboutsOf(path: string): Whereabouts {
  let found = known.get(path);
  if (!found) {
    const stem = fileNameOf(path).split(".", 1)[0]!;
    const subject = stem.replace(/^tests?|(tests?|specs?)$|[-_]/gi, "").toLowerCase();
    known.set(path, (found = { subject, directories: directoryOf(path).split("/") }));
  }
  return found;
}

const MOST = 99;

/** Lower is nearer. Each measure takes two digits, so an earlier one counts more. */
function remotenessOf({ file, tier, basis, proof }: SelectedTest): number {
  const changed = proof.at(-1)?.file ?? file;
  const [test, target] = [whereaboutsOf(file), whereaboutsOf(changed)];
  const between = proof.reduce((sum, step) => sum + Number(step.file !== file && step.file !== changed), 0);
  const shared = test.directories.reduce((sum, name) => sum + Number(target.directories.includes(name)), 0);
  const isOwnTest = test.subject === target.subject;
  const apart = proof.length > 0 ? MOST - shared : 0;
  const measures = [Number(tier === "possible"), BASES[basis], between, Number(!isOwnTest), proof.length, apart];
  return measures.reduce((digits, measure) => digits * (MOST + 1) + Math.min(measure, MOST), 0);
}

export function nearestFirst(tests: readonly SelectedTest[]): SelectedTest[] {
  return tests
    .map((test) => ({ test, remoteness: remotenessOf(test) }))
    .sort((a, b) => a.remoteness - b.remoteness || compareText(a.test.file, b.test.file))
    .map(({ test }) => test);
}
