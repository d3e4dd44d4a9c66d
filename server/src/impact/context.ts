// What every part of the impact analysis works from.
import type { Configuration } from "../configuration/types";
import type { Coverage } from "../evidence/coverage/coverage";
import { Flag, Kind } from "../facts/facts";
import type { Graph } from "../graph/graph";
import { displayName, type Edge, EdgeUse, type Entity, NO_REFERENCE } from "../graph/model";
import type { Usage } from "../graph/uses";
import type { ProjectGraph } from "../projects/projects";
import type { Span } from "../protocol/findings";
import { type Caller, type Place, TOP_LEVEL } from "../protocol/report";
import type { Runners } from "../testing/runners/runners";
import { type Derived, Topic } from "./derived";
import { NO_TESTS, type TestSet, without } from "./test-set";

export interface Context {
  readonly graph: Graph;
  readonly derived: Derived;
  readonly configuration: Configuration;
  readonly projects: ProjectGraph;
  readonly runners: Runners;
  /** What is wrong with each settings file that could not be read whole. */
  readonly unreadSettings: ReadonlyMap<string, string>;
  readonly coverage: Coverage;
  hasFile(path: string): boolean;
  isInert(path: string): boolean;
  /** Only CI or a container reads it. */
  isForDeployment(path: string): boolean;
  isUnderTestFolder(path: string): boolean;
  /** The name of a file's language, when that is not analysed. */
  unanalysedLanguageOf(path: string): string | undefined;
  /** The test that a data file belongs to. */
  testOfDataFile(path: string): string | undefined;
}

/** Calls and uses as a value, as against imports and mentions as a type. */
export function isRuntimeUse({ edge }: Usage, target: Entity): boolean {
  const { use } = edge;
  return (
    (use === EdgeUse.Call || use === EdgeUse.Value || use === EdgeUse.Receiver || use === EdgeUse.HandedOnWhole) &&
    edge.from !== target
  );
}

/** Who counts as the caller: the function, the field whose initialiser it is, or else the file's top level. */
export function callerOf({ from }: Edge): Entity {
  const isField = from.kind === Kind.Value && from.parent?.kind === Kind.Type && !from.has(Flag.Static);
  return from.kind === Kind.Function || isField ? from : from.file.module;
}

export const nameOf = (entity: Entity): string => (entity.parent ? displayName(entity) : TOP_LEVEL);
export const placeOf = (entity: Entity): Place => ({
  file: entity.file.path,
  line: entity.definition.line,
  name: nameOf(entity),
});

/** What a use points at. A definition that is only hidden from its former users is not removed, and may have moved. */
export function calleeAt(entity: Entity): Place & { removed?: true } {
  const current = entity.file.successor?.entities.find(({ before }) => before === entity);
  return entity.isGone && !current ? { ...placeOf(entity), removed: true } : placeOf(current ?? entity);
}

export function spanOfName({ file, definition: { line, column, length } }: Entity): Span {
  return { file: file.path, line, column, length };
}

export function spanOfUse({ file, reference, from }: Edge): Span {
  if (reference === NO_REFERENCE) return spanOfName(from);
  const { facts } = file;
  return {
    file: file.path,
    line: facts.line(reference),
    column: facts.column(reference),
    length: facts.length(reference),
  };
}

/** How often fresh coverage saw a function run. The line of its name also counts when it is only defined. */
export function hitsOf({ coverage }: Context, entity: Entity): number | undefined {
  if (coverage.isEmpty || entity.kind !== Kind.Function || entity.isGone) return undefined;
  const lines = coverage.linesOf(entity.file.path);
  const { line, endLine } = entity.definition;
  for (let at = line + 1; lines && at <= endLine; at++) if (lines.has(at)) return lines.get(at);
  return undefined;
}

export function isTested(context: Context, entity: Entity): boolean {
  return context.derived.reach.isReached(entity) || (hitsOf(context, entity) ?? 0) > 0;
}

const FLAKY_TESTS = new Topic<Configuration, TestSet>("for good");

export function isOnlyFlakilyTested({ derived, configuration }: Context, entity: Entity): boolean {
  const { reach } = derived;
  const flaky = derived.remember(FLAKY_TESTS, configuration, () =>
    reach.catalogue.matching(({ file }) => configuration.flaky(file)),
  );
  return flaky !== NO_TESTS && reach.isReached(entity) && without(reach.testsOf(entity), flaky) === NO_TESTS;
}

export function describeCaller(context: Context, { edge, kind }: Usage): Caller {
  const caller = callerOf(edge);
  const [file, test] = [edge.file.path, edge.from.isTestCode];
  const described: Caller = {
    file,
    line: edge.line,
    name: nameOf(caller),
    edge: kind,
    test,
    tested: isTested(context, caller),
  };
  const hits = hitsOf(context, caller);
  if (hits !== undefined) Object.assign(described, { hits, observed: hits > 0 });
  if (!test && isOnlyFlakilyTested(context, caller)) described.flaky_only = true;
  if (context.configuration.critical(file)) described.critical = true;
  return described;
}
