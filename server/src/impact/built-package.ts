// Tests that build, pack, bundle or start the package, and so run its source with no import to show it.
import { fileNameOf } from "../base/paths";
import type { Entity, SourceFile } from "../graph/model";
import type { CallerWalk } from "./caller-walk";
import type { Context } from "./context";
import { Topic } from "./derived";

const TESTS_REACHING = new Topic<Entity, SourceFile[]>();
const SOURCE_NAMES = new Topic<undefined, ReadonlySet<string>>("for good");

const subjectOf = ({ path }: SourceFile): string => fileNameOf(path).split(".")[0]!;

/** A helper may lie outside the test folders. One that uses the source, or that the source uses, is the product itself. */
const servesTests = ({ role, module, edges }: SourceFile): boolean =>
  role !== "source" ||
  (module.incoming.every(({ from }) => from.isTestCode) && edges.every(({ to }) => !to || to.file.module === module));

export function testsOfBuild(
  { graph, derived, projects }: Context,
  changed: readonly SourceFile[],
  walk: () => CallerWalk,
): SourceFile[] {
  const sources = changed.filter(({ role }) => role === "source");
  const users =
    sources.length > 0 ? graph.sources.filter((file) => file.facts.notes.usesBuild && servesTests(file)) : [];
  if (users.length === 0) return [];
  const builds = (test: SourceFile): boolean => {
    const own = projects.projectOf(test.path);
    return sources.some(({ path, rules }) => {
      const project = projects.projectOf(path);
      return rules?.family === test.rules?.family && (!own || !project || projects.dependenciesOf(own).has(project));
    });
  };
  const names = derived.remember(
    SOURCE_NAMES,
    undefined,
    () => new Set(graph.sources.filter(({ role }) => role === "source").map(subjectOf)),
  );
  const concerned = new Set(
    [...sources, ...new Set([...walk().reached.keys()].map(({ file }) => file))].map(subjectOf),
  );
  // A bundler keeps only what is asked for, and `size/chunk.spec.ts` asks for `chunk`.
  const bundlesOtherPart = (test: SourceFile): boolean => names.has(subjectOf(test)) && !concerned.has(subjectOf(test));
  const tests = users.flatMap(({ facts, entities }) =>
    facts.notes.usesBuild!.flatMap(([owner, how]) =>
      derived
        .remember(TESTS_REACHING, entities[owner]!, () => [...derived.reach.proofs([entities[owner]!]).keys()])
        .filter((test) => how !== "bundles" || !bundlesOtherPart(test)),
    ),
  );
  return [...new Set(tests)].filter(builds).sort((a, b) => a.rank - b.rank);
}
