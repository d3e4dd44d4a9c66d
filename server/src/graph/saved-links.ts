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
const enum Bit { Uncertain = 16, OnLoad = 32, Dangles = 64, InWrapper = 128 }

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

const isExtension = ({ kind }: Entity): boolean => kind === Kind.Extension;

/** A change here can concern a file that never looked at it: through a package or an extension. */
const actsAtADistance = (file: SourceFile): boolean =>
  file.packageKey !== undefined || file.entities.some(isExtension) || file.gone.some(isExtension);

class LinksWriter {
  words = new Int32Array(1 << 16);
  size = 0;
  readonly names = new Map([["", 0]]);
  /** Every entity of the file being written could be named. */
  private isWhole = true;

  constructor(private readonly positions: ReadonlyMap<SourceFile | Package, number>) {}

  /** Returns where its words start. */
  file(file: SourceFile, ancestries: readonly Ancestry[]): number {
    const start = this.size;
    this.isWhole = file.rules !== undefined;
    const consulted = [...file.consulted].filter((place) => !(place instanceof Package));
    this.all(consulted, (place) => this.word(this.positions.get(place) ?? NONE));
    this.all(file.unresolvedImports, (reference) => this.word(reference));
    this.all(file.edges, (edge) => this.edge(edge));
    this.all(ancestries, ({ entity, supertypes, extended, hasForeignSupertype }) => {
      this.entity(entity);
      this.all(supertypes, (type) => this.entity(type));
      this.all(extended, (type) => this.entity(type));
      this.word(Number(hasForeignSupertype));
    });
    if (!this.isWhole) this.size = start;
    return this.isWhole ? start : NONE;
  }

  private word(word: number): void {
    if (this.size === this.words.length) {
      const { words } = this;
      this.words = new Int32Array(words.length * 2);
      this.words.set(words);
    }
    this.words[this.size++] = word;
  }

  private all<T>(items: readonly T[], write: (item: T) => void): void {
    this.word(items.length);
    items.forEach(write);
  }

  private entity(entity: Entity | undefined): void {
    const position = entity ? this.positions.get(entity.file) : NONE;
    this.isWhole &&= position !== undefined;
    this.word(position ?? NONE);
    if (entity) this.word(entity.index);
  }

  private edge(edge: Edge): void {
    const { reference, use, uncertain, onLoad, dangles, inWrapper, name, argumentCount, from, to, receiver } = edge;
    this.word(reference);
    this.word(
      use |
        (uncertain ? Bit.Uncertain : 0) |
        (onLoad ? Bit.OnLoad : 0) |
        (dangles ? Bit.Dangles : 0) |
        (inWrapper ? Bit.InWrapper : 0),
    );
    this.entity(from);
    this.entity(to);
    this.entity(receiver);
    if (to) return;
    this.word(this.names.get(name) ?? this.names.set(name, this.names.size).size - 1);
    this.word(argumentCount);
  }
}

export function saveLinks(graph: Graph, contentOf: (path: string) => string): SavedLinks {
  const all = [...graph.files.values()];
  const writer = new LinksWriter(new Map(all.map((file, position) => [file, position])));
  const files = all.map((file): SavedLinks["files"][number] => {
    const shape = shapeOf(file);
    // The sign says whether it acts at a distance, which must be known of the saved version too.
    return [
      file.path,
      contentOf(file.path),
      shape === null ? null : (shape >>> 0) * (actsAtADistance(file) ? -1 : 1),
      writer.file(file, graph.edges.ancestries.get(file) ?? []),
    ];
  });
  return { files, names: [...writer.names.keys()], words: writer.words.subarray(0, writer.size) };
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
    const position = words[at++]!;
    return position === NONE ? undefined : files[position]!.entities[words[at++]!];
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
      const reference = words[at++]!;
      const bits = words[at++]!;
      const edge = new Edge(file, reference, nextEntity()!, nextEntity(), (bits & 15) as EdgeUse);
      edge.receiver = nextEntity();
      if (!edge.to) {
        edge.name = names[words[at++]!]!;
        edge.argumentCount = words[at++]!;
      }
      edge.uncertain = (bits & Bit.Uncertain) !== 0;
      edge.onLoad = (bits & Bit.OnLoad) !== 0;
      edge.inWrapper = (bits & Bit.InWrapper) !== 0;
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
