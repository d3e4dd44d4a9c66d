// Where a project keeps its tests, judged by the test that is nearest to a source file.
import { compareText, directoriesAbove, directoryOf, joinPath } from "../../base/paths";
import type { ReadFile } from "./insertion";

const TEST_DIRECTORY = /^(tests?|specs?)$/i;

const segmentsOf = (directory: string): string[] => (directory === "" ? [] : directory.split("/"));

/** Most leading directories in common first, then the shallowest. */
export function nearestTo(file: string, others: readonly string[]): string[] {
  const own = segmentsOf(directoryOf(file));
  return others
    .map((other) => {
      const segments = segmentsOf(directoryOf(other));
      const differs = segments.findIndex((segment, index) => segment !== own[index]);
      return { other, shared: differs < 0 ? segments.length : differs, depth: segments.length };
    })
    .sort((a, b) => b.shared - a.shared || a.depth - b.depth || compareText(a.other, b.other))
    .map(({ other }) => other);
}

/** The nearest directory above `file` that holds one of the manifests; else the root. */
export function projectOf(file: string, manifests: readonly string[], read: ReadFile): string {
  const holdsManifest = (directory: string): boolean =>
    manifests.some((manifest) => read(joinPath(directory, manifest)) !== undefined);
  return [...directoriesAbove(file)].find(holdsManifest) ?? "";
}

export interface Layout {
  /** Tests of the same language, nearest first. */
  tests: readonly string[];
  manifests: readonly string[];
  /** The directory below the project for a first test; without one it goes beside the source. */
  fallback?: string;
}

/** The directory for a test of `file`: beside it, in `__tests__`, or in a test directory, flat or mirroring. */
export function testDirectoryFor(file: string, { tests, manifests, fallback }: Layout, read: ReadFile): string {
  const [model] = tests;
  const [own, project] = [directoryOf(file), projectOf(file, manifests, read)];
  if (model === undefined) return fallback === undefined ? own : joinPath(project, fallback);

  const modelProject = projectOf(model, manifests, read);
  const inProject = segmentsOf(directoryOf(model)).slice(segmentsOf(modelProject).length);
  if (inProject.includes("__tests__")) return joinPath(own, "__tests__");
  const index = inProject.findIndex((segment) => TEST_DIRECTORY.test(segment));
  if (index < 0) return own;

  // The model's own test directory serves when it covers this file; else its place is copied into this project.
  const holder = joinPath(modelProject, ...inProject.slice(0, index));
  const covers = holder === "" || file.startsWith(`${holder}/`);
  const base = covers ? holder : project;
  const testRoot = joinPath(base, inProject[index] ?? "");
  const below = segmentsOf(own).slice(segmentsOf(base).length);
  // "src/a/b" may be mirrored as "src/a/b", "a/b" or "b": take the longest that the tests are seen to begin.
  for (let skipped = 0; skipped < below.length; skipped++) {
    const start = `${joinPath(testRoot, below[skipped] ?? "")}/`;
    if (tests.some((test) => test.startsWith(start))) return joinPath(testRoot, ...below.slice(skipped));
  }
  const isFlat = !covers || inProject.length === index + 1;
  return isFlat ? testRoot : directoryOf(model);
}
