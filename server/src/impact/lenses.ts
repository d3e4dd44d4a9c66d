// The counts shown on each function, and finding a function by its place.
import { Entry, Flag, Kind } from "../facts/facts";
import { EdgeUse, type Entity, type SourceFile } from "../graph/model";
import type { Usage } from "../graph/uses";
import type { Lens } from "../protocol/findings";
import { callerOf, type Context, isRuntimeUse, isTested, nameOf, spanOfName } from "./context";
import { Topic } from "./derived";
import { runsImplicitly } from "./reach-rules";
import { unseenRunOf } from "./unseen";

/** One that the compiler generates has no name in the source. */
const isFunction = (entity: Entity): boolean =>
  entity.kind === Kind.Function && !entity.has(Flag.Local) && entity.definition.length > 0;

/** The calls from outside test code. Those of a function that is no longer exported still point at what it was. */
export function countedCalls({ derived }: Context, entity: Entity): Usage[] {
  const stranded = entity.before?.isGone ? derived.uses.of(entity.before) : [];
  return [...derived.uses.of(entity), ...stranded].filter(
    (usage) => isRuntimeUse(usage, entity) && !usage.edge.from.isTestCode,
  );
}

const RUNS_WITHOUT_CALL = new Set([EdgeUse.Registered, EdgeUse.Hook, EdgeUse.Consume, EdgeUse.Relay]);

/** Whether something may run it that no call shows. */
export function mayRunWithoutCaller(entity: Entity): boolean {
  const isDefaultExport = entity.parent?.members
    ?.get("default")
    ?.some(({ definition }) => definition.line === entity.definition.line);
  return (
    runsImplicitly(entity) ||
    entity.definition.entry !== Entry.None ||
    entity.placedOn !== undefined ||
    entity.incoming.some(({ use }) => RUNS_WITHOUT_CALL.has(use)) ||
    Boolean(isDefaultExport && entity.file.isRunByLocation)
  );
}

const CALLERS = new Topic<Entity, { sure: Entity[]; possible: number }>();

/** What a lens counts, and the warning under it. */
export function callersOfDefinition(
  context: Context,
  entity: Entity,
): { sure: Entity[]; untested: Entity[]; possible: number } {
  const counted = context.derived.remember(CALLERS, entity, () => {
    const calls = countedCalls(context, entity);
    const callers = (isSure: boolean): Set<Entity> =>
      new Set(calls.filter(({ kind }) => (kind !== "possible") === isSure).map(({ edge }) => callerOf(edge)));
    const known = callers(true);
    return { sure: [...known], possible: [...callers(false)].filter((caller) => !known.has(caller)).length };
  });
  return { ...counted, untested: counted.sure.filter((caller) => !isTested(context, caller)) };
}

export function lensesOf(context: Context, file: SourceFile, changed: ReadonlySet<Entity>): Lens[] {
  const shown = file.entities.filter(
    (entity) => isFunction(entity) && !entity.isTestCode && !entity.has(Flag.Abstract | Flag.Unnamed),
  );
  const lenses = shown.map((entity) => {
    const { sure, untested, possible } = callersOfDefinition(context, entity);
    // With callers to show, only what the language itself calls is worth pointing out.
    const isSpecial = entity.has(Flag.Implicit) && !entity.has(Flag.Getter | Flag.Setter);
    return {
      ...spanOfName(entity),
      name: nameOf(entity),
      callers: sure.length,
      untested: untested.length,
      possible,
      implicit:
        isSpecial || (sure.length === 0 && (mayRunWithoutCaller(entity) || unseenRunOf(context, entity) !== undefined)),
      changed: changed.has(entity),
    };
  });
  return lenses.sort((a, b) => a.line - b.line || a.column - b.column);
}

/** The function named on a line, or else the innermost one around it. */
export function functionAt(file: SourceFile | undefined, line: number, column?: number): Entity | undefined {
  const functions = file?.entities.filter(isFunction) ?? [];
  return (
    functions.find(
      ({ definition }) => definition.line === line && (column === undefined || definition.column === column),
    ) ?? functions.findLast(({ definition }) => definition.startLine <= line && line <= definition.endLine)
  );
}
