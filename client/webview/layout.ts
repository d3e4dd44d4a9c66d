// Places a picture's shapes with dagre, in columns from left to right. The shapes of one project in one column are
// stacked in a box that dagre sees as one node: its own clusters would pull shapes out of their columns.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import { grouped, type Picture, type Shape } from "./folding";

/** `x` and `y` are those of the centre. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  shapes: (Box & { shape: Shape })[];
  projects: (Box & { name: string })[];
  edges: { from: string; to: string; points: Point[] }[];
}

const SHAPE_HEIGHT = 34;
const GAP = 6;
const PROJECT_TITLE = 12;
/** Room for the headings. */
const TOP = 28;

export function layOut({ shapes, edges }: Picture, widthOf: (shape: Shape) => number): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "LR", nodesep: 8, edgesep: 6, ranksep: 48, marginx: 8, marginy: TOP });
  const widths = new Map<number, number>();
  for (const shape of shapes) widths.set(shape.column, Math.max(widths.get(shape.column) ?? 0, widthOf(shape)));

  // dagre keeps nodes in plain objects, so it gets ids of our own making.
  const groups = grouped(shapes, ({ id, column, project }) => (project ? `${column} ${project}` : `\0${id}`));
  const stacks = [...groups.values()].map((members, index) => {
    const { column = 0, project = "" } = members[0] ?? {};
    return { id: `n${index}`, members, column, project, width: widths.get(column) ?? 0 };
  });
  for (const { id, members, project, width } of stacks) {
    const height = project ? PROJECT_TITLE + GAP + members.length * (SHAPE_HEIGHT + GAP) : SHAPE_HEIGHT;
    graph.setNode(id, { width: width + 2 * GAP, height });
  }

  // Edges as long as the distance between their columns hold each stack in its own.
  const stackOf = new Map(stacks.flatMap((stack) => stack.members.map(({ id }) => [id, stack] as const)));
  const links = edges.flatMap(([from, to]) => {
    const [source, target] = [stackOf.get(from), stackOf.get(to)];
    return source && target ? [{ from, to, source, target }] : [];
  });
  for (const { source, target } of links)
    graph.setEdge(source.id, target.id, { minlen: target.column - source.column });
  for (const { id, column } of stacks) {
    if (column > 0 && !links.some(({ target }) => target.id === id)) graph.setEdge("n0", id, { minlen: column });
  }
  layout(graph);

  const placed = new Map<string, Box & { shape: Shape }>();
  const projects: Layout["projects"] = [];
  const sources = grouped(links, ({ to }) => to);
  /** Ordering a stack by where its edges come from keeps them from crossing. */
  const pull = ({ id }: Shape): number =>
    Math.min(...(sources.get(id) ?? []).map(({ from }) => placed.get(from)?.y ?? 0), 1e9);
  for (const { id, members, project, width } of stacks) {
    const { x = 0, y = 0, height } = graph.node(id);
    if (project) projects.push({ x, y, width: width + 2 * GAP, height, name: project });
    const first = project ? y - height / 2 + PROJECT_TITLE + GAP + SHAPE_HEIGHT / 2 : y;
    members
      .toSorted((a, b) => Number(a.kind === "fold") - Number(b.kind === "fold") || pull(a) - pull(b))
      .forEach((shape, row) =>
        placed.set(shape.id, { x, y: first + row * (SHAPE_HEIGHT + GAP), width, height: SHAPE_HEIGHT, shape }),
      );
  }
  return {
    width: graph.graph().width ?? 0,
    height: (graph.graph().height ?? 0) - TOP + GAP,
    shapes: [...placed.values()],
    projects,
    edges: links.map(({ from, to, source, target }) => ({
      from,
      to,
      points: graph.edge(source.id, target.id).points ?? [],
    })),
  };
}
