// Declared dependencies that no import shows. A provider's change reaches its consumers, never the other way.
import type { Seam } from "../configuration/types";
import { Flag, Kind } from "../facts/facts";
import type { Entity } from "../graph/model";
import type { Place } from "../protocol/report";
import type { CallerWalk } from "./caller-walk";
import { type Context, placeOf } from "./context";
import { findSubject } from "./subjects";
import type { Doubts } from "./trust";

export interface CrossedSeam {
  provider: Place;
  /** As written: a path, or `path:name`. */
  consumer: string;
  /** Empty for a consumer in another checkout. */
  entities: Entity[];
}

export const isInSibling = (consumer: string): boolean => consumer.startsWith("../");
export const pathIn = (subject: string): string => subject.replace(/:[^/]*$/, "");

/** All the code of a file, or the definition that `path:name` names. */
export function entitiesOf(context: Context, subject: string): Entity[] {
  if (subject !== pathIn(subject)) return findSubject(context, subject);
  const file = context.graph.files.get(subject);
  return file?.entities.filter((entity) => entity.kind !== Kind.Alias && !entity.has(Flag.Local)) ?? [];
}

function changedProvider(
  context: Context,
  { provider }: Seam,
  paths: ReadonlySet<string>,
  walk: CallerWalk,
  doubts: Doubts,
): Place | undefined {
  const path = pathIn(provider);
  const entities = entitiesOf(context, provider);
  const reached = entities.find((entity) => walk.reached.has(entity));
  if (reached) return placeOf(reached);
  if (!paths.has(path) || (provider !== path && entities.length > 0)) return undefined;
  if (provider !== path && context.graph.files.get(path)?.rules) {
    const message = `The seam's provider ${provider} was not found, so any change to ${path} counts. Mend it in .blast-radius.toml.`;
    doubts.note({ kind: "seam-unresolved", file: path, message });
  }
  return { file: path, line: 1, name: provider };
}

/** `paths` are the changed files, and `walk` is what the change reaches without any seam. */
export function crossedSeams(
  context: Context,
  paths: ReadonlySet<string>,
  walk: CallerWalk,
  doubts: Doubts,
): CrossedSeam[] {
  return context.configuration.seams.flatMap((seam) => {
    const provider = changedProvider(context, seam, paths, walk, doubts);
    return (provider ? seam.consumers : []).map((consumer) => {
      if (isInSibling(consumer)) return { provider: provider!, consumer, entities: [] };
      const path = pathIn(consumer);
      const entities = entitiesOf(context, consumer);
      if (entities.length > 0) return { provider: provider!, consumer, entities };
      const whole = entitiesOf(context, path);
      const cause = `The seam's consumer ${consumer} was not found in analysed source; mend it in .blast-radius.toml`;
      if (whole.length > 0)
        doubts.note({ kind: "seam-unresolved", file: path, message: `${cause}. All of ${path} counts as reached.` });
      else doubts.widenToProjects("seam-unresolved", context.hasFile(path) ? path : provider!.file, cause);
      return { provider: provider!, consumer, entities: whole };
    });
  });
}
