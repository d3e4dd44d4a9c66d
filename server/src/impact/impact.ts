// From a change to everything that the Report says about source code.
import type { AnalysisRequest } from "../analysis";
import type { ChangedEntity, ChangedFile } from "../change/changed-definitions";
import { Flag, Kind } from "../facts/facts";
import { EdgeUse, type Entity, type SourceFile } from "../graph/model";
import { compareText } from "../paths";
import type { Finding } from "../report/findings";
import { type ChangedDefinition, type Place, type ReachedCaller, type Report, TOP_LEVEL } from "../report/report";
import { breakagesOf, brokenName } from "./broken-calls";
import { type CallerWalk, type ReachedUse, walkCallers } from "./caller-walk";
import { callerOf, type Context, describeCaller, nameOf, placeOf } from "./context";
import { errorsOf, inPlaceOrder, warningsOf } from "./findings";
import { hasEffect, type SortedChange } from "./sorted-change";
import { isSilenced, structuralRadius } from "./structural";
import { affectedBy, type Selection, selectTests } from "./test-selection";
import type { Doubts } from "./trust";

export interface Impact {
  parts: Pick<Report, "changed" | "callers" | "broken" | "tests" | "trust" | "structural" | "projects">;
  findings: Finding[];
  walk: CallerWalk;
  changed: ReadonlySet<Entity>;
}

/** Callers beyond distance 1 that a Report lists. The walk itself, and so the tests and the radius, is never cut. */
export const MAX_DISTANT_CALLERS = 500;

const KINDS: Partial<Record<Kind, ChangedDefinition["kind"]>> = {
  [Kind.Function]: "function",
  [Kind.Type]: "type",
  [Kind.Extension]: "type",
  [Kind.Value]: "value",
};

/** A starting point of the walk. It has no `changed` when it only counts because its file was not narrowed. */
interface Start {
  entity: Entity;
  changed: ChangedEntity | undefined;
  /** Its entry in the Report's `changed`, or that of its file. */
  entry: number | undefined;
}

const codeOf = (file: SourceFile): Entity[] =>
  file.entities.filter(
    (entity) => entity.kind !== Kind.Module && entity.kind !== Kind.Alias && !entity.has(Flag.Local),
  );

function startsOf(files: readonly ChangedFile[]): [Start[], ChangedDefinition[]] {
  const [starts, entries]: [Start[], ChangedDefinition[]] = [[], []];
  for (const { file, entities, unnarrowed, loadLine } of files) {
    const isTest = file.role !== "source";
    const fileEntry = loadLine === undefined ? undefined : entries.length;
    if (loadLine !== undefined) {
      entries.push({
        file: file.path,
        line: loadLine,
        name: TOP_LEVEL,
        test: isTest,
        kind: "module",
        change: file.base ? "edited" : "added",
      });
    }
    const byName = new Map<string, number>();
    for (const changed of entities.toSorted(
      (a, b) => Number(b.listed) - Number(a.listed) || a.entity.definition.line - b.entity.definition.line,
    )) {
      const { entity, change, listed } = changed;
      if (listed) {
        byName.set(entity.name, entries.length);
        entries.push({ ...placeOf(entity), test: entity.isTestCode, kind: KINDS[entity.kind] ?? "module", change });
      }
      starts.push({ entity, changed, entry: byName.get(entity.name) });
    }
    if (unnarrowed === undefined) continue;
    const own = new Set(entities.map(({ entity }) => entity));
    for (const entity of codeOf(file))
      if (!own.has(entity)) starts.push({ entity, changed: undefined, entry: fileEntry });
  }
  return [starts, entries];
}

function selectionOf(context: Context, change: SortedChange, starts: readonly Start[], doubts: Doubts): Selection {
  const { derived } = context;
  const targets = new Set(starts.flatMap(({ entity }) => [...affectedBy(derived, entity)]));
  const changedTests = new Map<SourceFile, Place>();
  for (const changed of change.files.filter((each) => hasEffect(each) || each.file.unresolvedImports.length > 0)) {
    const { file, entities, unnarrowed } = changed;
    const editedTest = entities.find(({ entity }) => entity.isTestCode)?.entity;
    if (derived.reach.setOf(file) !== 0n && (file.role === "test" || editedTest))
      changedTests.set(file, placeOf(editedTest ?? file.module));
    if (unnarrowed !== undefined || file.isDeleted || hasNewDanglingImport(file)) targets.add(file.module);
    // An import that is left dangling fails when its file loads.
    for (const { entity } of entities)
      for (const edge of entity.incoming) if (edge.use === EdgeUse.Import) targets.add(edge.from);
  }
  for (const asset of change.assets) targets.add(asset.module);
  for (const [path, test] of change.testData) changedTests.set(test, { file: path, line: 1, name: TOP_LEVEL });
  const doubtful = [...doubts.files].flatMap((file) => [file.module, ...codeOf(file)]);
  return { targets: [...targets], doubtful, changedTests, projects: doubts.projects };
}

function hasNewDanglingImport({ unresolvedImports, facts, entities }: SourceFile): boolean {
  return unresolvedImports.some((reference) =>
    entities.some(
      ({ kind, definition, before }) =>
        kind === Kind.Alias &&
        definition.value === facts.target(reference) &&
        before?.definition.shapeHash !== definition.shapeHash,
    ),
  );
}

/** Beyond distance 1, only sure calls from source are listed. */
function listedCalls({ derived }: Context, walk: CallerWalk): { listed: ReachedUse[]; omitted: number } {
  return derived.rememberForGood("listed calls", derived.keyOf([walk]), () => {
    const seen = new Map<SourceFile, Set<number>>();
    const isFirst = ({ edge }: ReachedUse): boolean => {
      const references = seen.get(edge.file) ?? new Set<number>();
      seen.set(edge.file, references);
      return references.size !== references.add(edge.reference).size;
    };
    const near = walk.calls.filter(({ target }) => target.distance === 0);
    const far = walk.calls.filter(
      ({ target, kind, edge }) => target.distance > 0 && kind !== "possible" && !edge.from.isTestCode,
    );
    const [listed, distant] = [
      [...near.filter(({ kind }) => kind !== "possible"), ...near.filter(({ kind }) => kind === "possible")].filter(
        isFirst,
      ),
      far.filter(isFirst),
    ];
    return {
      listed: [...listed, ...distant.slice(0, MAX_DISTANT_CALLERS)],
      omitted: Math.max(distant.length - MAX_DISTANT_CALLERS, 0),
    };
  });
}

/** Critical code first; then the least protected, the most used and the most run. */
function callersOf(context: Context, calls: readonly ReachedUse[], starts: readonly Start[]): ReachedCaller[] {
  const ranked = calls.map((call) => {
    const { entity, distance, origins } = call.target;
    const entries = [...new Set(origins.flatMap((origin) => starts[origin]!.entry ?? []))].sort((a, b) => a - b);
    const caller = Object.assign(describeCaller(context, call), {
      calls: nameOf(entity),
      calls_file: entity.file.path,
      distance: distance + 1,
      origins: entries,
    });
    const protection = caller.test
      ? 5
      : caller.edge === "possible"
        ? 4
        : !caller.tested
          ? 0
          : caller.hits === 0
            ? 1
            : caller.flaky_only
              ? 2
              : 3;
    return { caller, protection, fanIn: caller.test ? 0 : callerOf(call.edge).incoming.length };
  });
  ranked.sort(
    ({ caller: a, ...first }, { caller: b, ...second }) =>
      Number(b.critical ?? false) - Number(a.critical ?? false) ||
      a.distance - b.distance ||
      first.protection - second.protection ||
      second.fanIn - first.fanIn ||
      (b.hits ?? 0) - (a.hits ?? 0) ||
      compareText(a.file, b.file) ||
      a.line - b.line ||
      compareText(a.calls, b.calls),
  );
  return ranked.map(({ caller }) => caller);
}

export function impactOf(context: Context, change: SortedChange, request: AnalysisRequest, doubts: Doubts): Impact {
  const effective = change.files.filter(hasEffect);
  for (const { path, kind, cause } of change.opaque) doubts.widenToProjects(kind, path, cause);
  for (const { file } of effective)
    if (file.facts.notes.gaps ?? file.facts.notes.skipped ?? file.base?.facts.notes.skipped) doubts.widenToFile(file);
  doubts.widenToUnreadable(effective.map(({ file }) => file));
  if (effective.length + change.assets.length > 0) doubts.judgeGraph(request);

  const [starts, changed] = startsOf(change.files);
  const walk = walkCallers(
    context.derived,
    starts.map(({ entity }) => entity),
    request.depth,
  );
  const { listed, omitted } = listedCalls(context, walk);
  if (omitted > 0) {
    const message = `${omitted} distant calls are left out of the list of callers, though not of the tests or the radius. Ask "callers --transitive" for them all.`;
    doubts.note({ kind: "list-cut", message });
  }
  const breakages = breakagesOf(change.files).filter(({ edge }) => !isSilenced(edge));
  const tests = selectTests(context, selectionOf(context, change, starts, doubts));
  const unavailable = [...new Set(change.paths.flatMap((path) => context.unanalysedLanguageOf(path) ?? []))].sort();
  const structural = structuralRadius(context, change.files, walk, unavailable);
  const opaque = new Set(change.opaque.map(({ path }) => path));
  const projects = context.projects.reach({
    changed: change.paths,
    inert: change.inert,
    analysed: new Set(change.paths.filter((path) => !opaque.has(path))),
    alsoReached: [...structural.reach.flatMap(({ files }) => files), ...tests.files.map(({ file }) => file)],
  });
  for (const { manifest, message } of change.paths.length > 0 ? projects.unread : []) {
    doubts.note({ kind: "unreadable-manifest", file: manifest, message: `${manifest}: ${message}` });
  }
  const broken = breakages.map((each) => ({
    file: each.edge.file.path,
    line: each.edge.line,
    calls: brokenName(each),
    reason: each.reason,
  }));
  const warnings = warningsOf(
    context,
    starts.map((start) => start.changed),
    walk,
    request.warningDepth ?? 1,
  );
  return {
    parts: {
      changed,
      callers: callersOf(context, listed, starts),
      broken,
      tests,
      trust: doubts.verdict(),
      structural,
      projects,
    },
    findings: inPlaceOrder([...errorsOf(breakages), ...warnings]),
    walk,
    changed: new Set(starts.flatMap(({ entity, changed: own }) => (own ? [entity] : []))),
  };
}
