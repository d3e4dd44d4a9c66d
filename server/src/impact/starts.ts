// Where the walk over callers and the selection of tests start from.
import type { ChangedEntity, ChangedFile } from "../change/changed-definitions";
import { Flag, Kind } from "../facts/facts";
import { compareEdges, EdgeUse, type Entity, type SourceFile } from "../graph/model";
import { type ChangedDefinition, type Place, TOP_LEVEL } from "../protocol/report";
import { type Context, placeOf } from "./context";
import { hasEffect, type SortedChange } from "./sorted-change";
import { affectedBy, type Selection } from "./test-selection";
import type { Doubts } from "./trust";

const KINDS: Partial<Record<Kind, ChangedDefinition["kind"]>> = {
  [Kind.Function]: "function",
  [Kind.Type]: "type",
  [Kind.Extension]: "type",
  [Kind.Value]: "value",
};

/** A starting point of the walk. It has no `changed` when it only counts because its file was not narrowed. */
export interface Start {
  entity: Entity;
  changed: ChangedEntity | undefined;
  /** Its entry in the Report's `changed`, or that of its file. */
  reportIndex: number | undefined;
  /** Set when it is reached through a seam. */
  provider?: Place;
}

const codeOf = (file: SourceFile): Entity[] =>
  file.entities.filter(
    (entity) => entity.kind !== Kind.Module && entity.kind !== Kind.Alias && !entity.has(Flag.Local),
  );

/** Reading a field runs none of its file's code, unless it is called, or that file's top level may have set it. */
const isPlainField = (entity: Entity): boolean =>
  entity.kind === Kind.Value &&
  entity.holders.some(({ kind }) => kind === Kind.Type) &&
  !entity.has(Flag.Static) &&
  !entity.incoming.some(({ use, from }) => use === EdgeUse.Call || from === entity.file.module);

export function startsOf(files: readonly ChangedFile[]): [Start[], ChangedDefinition[]] {
  const [starts, entries]: [Start[], ChangedDefinition[]] = [[], []];
  for (const { file, entities, whyNotNarrowed, loadLine } of files) {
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
      starts.push({ entity, changed, reportIndex: byName.get(entity.name) });
    }
    if (whyNotNarrowed === undefined) continue;
    const own = new Set(entities.map(({ entity }) => entity));
    for (const entity of codeOf(file))
      if (!own.has(entity) && !isPlainField(entity))
        starts.push({ entity, changed: undefined, reportIndex: fileEntry });
  }
  return [starts, entries];
}

export function selectionOf(
  context: Context,
  change: SortedChange,
  starts: readonly Start[],
  doubts: Doubts,
): Selection {
  const { derived } = context;
  const targets = new Set(starts.flatMap(({ entity }) => [...affectedBy(derived, entity)]));
  const changedTests = new Map<SourceFile, Place>();
  for (const changed of change.files.filter((each) => hasEffect(each) || each.file.unresolvedImports.length > 0)) {
    const { file, entities, whyNotNarrowed } = changed;
    const editedTest = entities.find(({ entity }) => entity.isTestCode)?.entity;
    if (derived.reach.holdsTests(file) && (file.role === "test" || editedTest))
      changedTests.set(file, placeOf(editedTest ?? file.module));
    if (whyNotNarrowed !== undefined || file.isDeleted || hasNewDanglingImport(file)) targets.add(file.module);
    if (whyNotNarrowed !== undefined)
      for (const field of codeOf(file).filter(isPlainField))
        for (const each of affectedBy(derived, field)) targets.add(each);
    // An import that is left dangling fails when its file loads.
    const imports = entities.flatMap(({ entity }) => entity.incoming.filter(({ use }) => use === EdgeUse.Import));
    for (const edge of imports.sort(compareEdges)) targets.add(edge.from);
  }
  for (const asset of change.assets) targets.add(asset.module);
  for (const reader of change.named.flatMap(([, readers]) => readers))
    for (const each of affectedBy(derived, reader)) targets.add(each);
  for (const [path, test] of change.testData) changedTests.set(test, { file: path, line: 1, name: TOP_LEVEL });
  const providers = new Map(starts.flatMap(({ entity, provider }) => (provider ? [[entity, provider] as const] : [])));
  const doubtful = [...[...doubts.files].flatMap((file) => [file.module, ...codeOf(file)]), ...doubts.entities];
  return { targets: [...targets], doubtful, providers, changedTests, projects: doubts.projects };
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
