// The edges of a whole graph as a table, so that a short-lived process need not link every file again.
// A file's edges are taken over only when its content is the same and no file that it looked at has changed shape.
// The caller must make sure that the paths and manifests are the same too.
import { Kind } from "../facts/facts";
import { mix, mixText } from "../facts/hash";
import type { Graph } from "./graph";
import type { Ancestry } from "./linker";
import { Edge, type EdgeUse, type Entity, Package, type SourceFile } from "./model";

export interface SavedLinks {
  /** For each file: its path, the id of its content, its shape, and where its words start (-1 if it has none). */
  files: [path: string, content: string, shape: number | null, start: number][];
  names: string[];
  words: Int32Array;
}

const NONE = -1;

// prettier-ignore
const enum Bit { Uncertain = 16, OnLoad = 32, Dangles = 64 }

/** Null for a file that holds something of the base, which is never taken for the same. */
function shapeOf(file: SourceFile): number | null {
  if (file.gone.length > 0) return null;
  let hash = mixText(mixText(0, file.role), file.packageKey ?? "");
  for (const { definition, before } of file.entities) {
    if (
      before &&
      before.definition.shapeHash !== definition.shapeHash &&
      (definition.kind === Kind.Alias || file.rules?.overloads)
    )
      return null;
    hash = mixText(mix(mix(mix(hash, definition.kind), definition.parent), definition.shapeHash), definition.name);
  }
  return hash;
}

/** A change here can concern a file that never looked at it: through a package or an extension. */
const actsAtADistance = (file: SourceFile): boolean =>
  file.packageKey !== undefined || [...file.entities, ...file.gone].some(({ kind }) => kind === Kind.Extension);

export function saveLinks(graph: Graph, contentOf: (path: string) => string): SavedLinks {
  const all = [...graph.files.values()];
  const positions = new Map(all.map((file, position) => [file, position]));
  const names = new Map<string, number>();
  const words: number[] = [];
  const files = all.map((file): SavedLinks["files"][number] => {
    const start = words.length;
    let isWhole = file.rules !== undefined;
    const addEntity = (entity: Entity | undefined): void => {
      const position = entity ? positions.get(entity.file) : NONE;
      isWhole &&= position !== undefined;
      words.push(position ?? NONE, entity?.index ?? NONE);
    };
    const addAll = <T>(items: readonly T[], add: (item: T) => unknown): void => {
      words.push(items.length);
      for (const item of items) add(item);
    };
    addAll(
      [...file.consulted].filter((place) => !(place instanceof Package)),
      (place) => words.push(positions.get(place as SourceFile) ?? NONE),
    );
    addAll(file.unresolvedImports, (reference) => words.push(reference));
    addAll(file.edges, (edge) => {
      if (!names.has(edge.name)) names.set(edge.name, names.size);
      const bits =
        edge.use |
        (edge.uncertain ? Bit.Uncertain : 0) |
        (edge.onLoad ? Bit.OnLoad : 0) |
        (edge.dangles ? Bit.Dangles : 0);
      words.push(edge.reference, bits, names.get(edge.name)!, edge.argumentCount);
      addEntity(edge.from);
      addEntity(edge.to);
      addEntity(edge.receiver);
    });
    addAll(graph.edges.ancestries.get(file) ?? [], ({ entity, supertypes, extended, hasForeignSupertype }) => {
      addEntity(entity);
      addAll(supertypes, addEntity);
      addAll(extended, addEntity);
      words.push(Number(hasForeignSupertype));
    });
    if (!isWhole) words.length = start;
    const shape = shapeOf(file);
    // The sign says whether it acts at a distance, which must be known of the saved version too.
    return [
      file.path,
      contentOf(file.path),
      shape === null ? null : (shape >>> 0) * (actsAtADistance(file) ? -1 : 1),
      isWhole ? start : NONE,
    ];
  });
  return { files, names: [...names.keys()], words: Int32Array.from(words) };
}

/** Gives the files whose saved edges still hold those edges, and returns them. */
export function restoreLinks(graph: Graph, saved: SavedLinks, contentOf: (path: string) => string): SourceFile[] {
  const { words, names } = saved;
  const files = saved.files.map(([path]) => graph.fileAt(path));
  const reshaped = new Set([NONE]);
  const disturbedFamilies = new Set<string | undefined>();
  for (const [position, [, , shape]] of saved.files.entries()) {
    const file = files[position]!;
    const now = shapeOf(file);
    if (shape !== null && now !== null && Math.abs(shape) === now >>> 0) continue;
    reshaped.add(position);
    if (shape === null || shape < 0 || actsAtADistance(file)) disturbedFamilies.add(file.rules?.family);
  }

  let at = 0;
  const nextEntity = (): Entity | undefined => {
    at += 2;
    return words[at - 2] === NONE ? undefined : files[words[at - 2]!]!.entities[words[at - 1]!];
  };
  const nextAll = <T>(next: () => T): T[] => {
    const items: T[] = [];
    for (let left = words[at++]!; left > 0; left--) items.push(next());
    return items;
  };
  const nextWord = (): number => words[at++]!;
  const restored: SourceFile[] = [];
  for (const [position, [path, content, , start]] of saved.files.entries()) {
    const file = files[position]!;
    if (
      start === NONE ||
      content !== contentOf(path) ||
      reshaped.has(position) ||
      disturbedFamilies.has(file.rules?.family)
    )
      continue;
    at = start;
    const consulted = nextAll(nextWord);
    if (consulted.some((other) => reshaped.has(other))) continue;
    file.consulted = new Set(consulted.map((other) => files[other]!));
    file.unresolvedImports = nextAll(nextWord);
    const edges = nextAll(() => {
      const row = at;
      at += 4;
      const bits = words[row + 1]!;
      const edge = new Edge(file, words[row]!, nextEntity()!, nextEntity(), (bits & 15) as EdgeUse);
      edge.receiver = nextEntity();
      edge.name = names[words[row + 2]!]!;
      edge.argumentCount = words[row + 3]!;
      edge.uncertain = (bits & Bit.Uncertain) !== 0;
      edge.onLoad = (bits & Bit.OnLoad) !== 0;
      edge.dangles = (bits & Bit.Dangles) !== 0;
      return edge;
    });
    const ancestries = nextAll((): Ancestry => ({
      entity: nextEntity()!,
      supertypes: nextAll(() => nextEntity()!),
      extended: nextAll(() => nextEntity()!),
      hasForeignSupertype: nextWord() === 1,
    }));
    graph.edges.setEdges(file, edges);
    graph.edges.setAncestries(file, ancestries);
    restored.push(file);
  }
  return restored;
}
