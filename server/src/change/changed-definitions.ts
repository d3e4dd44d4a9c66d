// Compares a file's definitions with those of its base, by the hashes of their tokens.
import { Flag, Kind } from "../facts/facts";
import type { Graph } from "../graph/graph";
import type { Entity, SourceFile } from "../graph/model";
import type { ChangedDefinition } from "../protocol/report";

export interface ChangedEntity {
  entity: Entity;
  change: ChangedDefinition["change"];
  /** False when the Report shows another entry in its place, or when it has no text of its own. */
  listed: boolean;
}

export interface ChangedFile {
  file: SourceFile;
  entities: ChangedEntity[];
  /** Why every use of the file counts, not just those of `entities`. */
  whyNotNarrowed?: string;
  /** The first line of changed code that runs on load. */
  loadLine?: number;
}

/** "assumed" means that all of it counts as changed; "moved" is the path that a renamed file left. */
export type FileStatus = "compared" | "assumed" | "moved";

const hasText = ({ definition }: Entity): boolean => definition.signatureHash !== 0 || definition.bodyHash !== 0;
const isOwnCode = (entity: Entity): boolean =>
  !entity.has(Flag.Local) &&
  entity.kind !== Kind.Module &&
  entity.kind !== Kind.Alias &&
  entity.kind !== Kind.Extension;

/** Adding, removing or reordering fields changes a type, as adding a method does not. */
function fieldsOf(type: Entity): string {
  const { definitions } = type.file.facts;
  const index = definitions.indexOf(type.definition);
  const fields: string[] = [];
  for (let at = index + 1; at < definitions.length && definitions[at]!.startLine <= type.definition.endLine; at++) {
    const { parent, kind, name, signatureHash } = definitions[at]!;
    if (parent === index && kind === Kind.Value && signatureHash !== 0) fields.push(name);
  }
  return fields.join();
}

function changeOf(graph: Graph, entity: Entity): ChangedEntity["change"] | undefined {
  const { before, definition } = entity;
  if (entity.kind === Kind.Alias) return before && graph.pointsElsewhere(entity) ? "edited" : undefined;
  if (entity.has(Flag.Local) || entity.kind === Kind.Module) return undefined;
  if (!before) return entity.kind === Kind.Extension || !hasText(entity) ? undefined : "added";
  if (before.has(Flag.Exported) && !entity.has(Flag.Exported)) return "signature";
  if (before.definition.signatureHash !== definition.signatureHash)
    return entity.kind === Kind.Function ? "signature" : "edited";
  if (before.definition.bodyHash !== definition.bodyHash) return "edited";
  return entity.kind === Kind.Type && fieldsOf(entity) !== fieldsOf(before) ? "edited" : undefined;
}

function removedFrom(file: SourceFile, status: FileStatus): ChangedEntity[] {
  const survivors = new Set(file.entities.map(({ before }) => before));
  const removedNames = new Set(file.gone.filter(isOwnCode).map(({ name }) => name));
  return file.gone.flatMap((entity): ChangedEntity[] => {
    const isMissed = entity.incoming.length > 0;
    if (entity.has(Flag.Local) || (!isMissed && (status === "moved" || !isOwnCode(entity) || !hasText(entity))))
      return [];
    const listed = entity.kind === Kind.Alias ? !removedNames.has(entity.name) : !survivors.has(entity);
    return [{ entity, change: "removed", listed }];
  });
}

const ACCESSOR = Flag.Getter | Flag.Setter;
const isReadOrWritten = (entity: Entity): boolean => entity.kind === Kind.Value || entity.has(ACCESSOR);

/** The new members that took over the name of one that is gone, where a field or method became a property, or back. */
function successorsOf(gone: Entity): Entity[] {
  const namesakes = gone.parent?.isGone ? [] : (gone.parent?.members?.get(gone.key) ?? []);
  return namesakes.filter(
    (other) =>
      !other.isGone &&
      !other.before &&
      other.has(ACCESSOR) !== gone.has(ACCESSOR) &&
      other.has(Flag.Static) === gone.has(Flag.Static),
  );
}

/** To its users such a member has changed, though its old definition is gone and the new one was added. */
function withConversions(changes: readonly ChangedEntity[]): ChangedEntity[] {
  const converted = new Map<Entity, ChangedEntity>();
  const kept = changes.filter(({ entity: gone, change }) => {
    const successors = change === "removed" && gone.kind !== Kind.Alias ? successorsOf(gone) : [];
    for (const entity of successors) {
      const isUsedAlike = isReadOrWritten(entity) === isReadOrWritten(gone);
      converted.set(entity, { entity, change: isUsedAlike ? "edited" : "signature", listed: true });
    }
    return successors.length === 0;
  });
  return [...kept.filter(({ entity }) => !converted.has(entity)), ...converted.values()];
}

function firstChangedStatement(file: SourceFile): number | undefined {
  const [now, then] = [file.facts.notes.statements ?? [], file.base?.facts.notes.statements ?? []];
  const differing = now.find(([hash], index) => hash !== then[index]?.[0]);
  if (differing || then.length > now.length) return (differing ?? then[now.length]!)[1];
  const namespace = file.entities.find(
    ({ kind, before, definition }) =>
      kind === Kind.Module &&
      before &&
      (before.definition.signatureHash !== definition.signatureHash ||
        before.definition.bodyHash !== definition.bodyHash),
  );
  return namespace?.definition.line;
}

export function compareWithBase(graph: Graph, file: SourceFile, status: FileStatus): ChangedFile {
  if (status === "assumed") {
    const entities = file.entities.filter((entity) => isOwnCode(entity) && hasText(entity));
    return {
      file,
      entities: entities.map((entity) => ({ entity, change: "edited", listed: true })),
      whyNotNarrowed: "all of the file counts as changed",
    };
  }
  const skipped = file.facts.notes.skipped ?? file.base?.facts.notes.skipped;
  if (skipped) return { file, entities: [], whyNotNarrowed: `the file was not parsed: ${skipped}` };

  const present = file.entities.flatMap((entity): ChangedEntity[] => {
    const change = changeOf(graph, entity);
    return change ? [{ entity, change, listed: true }] : [];
  });
  const entities = withConversions([...present, ...removedFrom(file, status)]);
  if (file.isDeleted) return { file, entities };
  const gap = file.facts.notes.gaps?.[0];
  if (gap !== undefined) return { file, entities, whyNotNarrowed: `line ${gap} could not be parsed` };
  const loadLine = firstChangedStatement(file);
  if (loadLine === undefined) return { file, entities };
  return { file, entities, loadLine, whyNotNarrowed: `the code at line ${loadLine} runs when the file loads` };
}
