// Joins the consumers on each channel to its providers, by that channel's own rule for matching keys.
import type { Edge, SourceFile } from "../model";
import type { World } from "../resolver";
import { Ends } from "./ends";
import { joinRoutes } from "./routes";

const JOINS: readonly ((world: World, ends: Ends) => Edge[])[] = [joinRoutes];

export const isOnAnyChannel = ({ facts, base }: SourceFile): boolean =>
  Boolean(facts.notes.channels ?? base?.facts.notes.channels);

export function channelEdges(world: World, sources: readonly SourceFile[]): Edge[] {
  // What the base provided counts too, or the tests of a route that was renamed or removed would be missed.
  const versions = sources.filter(isOnAnyChannel).flatMap((file) => (file.base ? [file, file.base] : [file]));
  const ends = new Ends(versions.filter(({ facts }) => facts.notes.channels));
  return JOINS.flatMap((join) => join(world, ends));
}
