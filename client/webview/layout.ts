// Places a picture's shapes with dagre: columns from left to right, and a box around each project.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Picture, Shape } from "./folding";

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

export const SHAPE_HEIGHT = 36;
/** Room for the headings. */
const TOP = 34;

export function layOut({ shapes, edges }: Picture, widthOf: (shape: Shape) => number): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: true });
  graph.setGraph({ rankdir: "LR", nodesep: 8, edgesep: 14, ranksep: 22, marginx: 12, marginy: TOP });
  const widths = new Map<number, number>();
  for (const shape of shapes) widths.set(shape.column, Math.max(widths.get(shape.column) ?? 0, widthOf(shape)));

  // dagre keeps nodes in plain objects, so it gets ids of our own making.
  const projects = [...new Set(shapes.map(({ project }) => project).filter(Boolean))];
  projects.forEach((_, index) => graph.setNode(`p${index}`, { width: 0, height: 0 }));
  const placed = new Map(shapes.map((shape, index) => [shape.id, { id: `n${index}`, shape }]));
  for (const { id, shape } of placed.values()) {
    graph.setNode(id, { width: widths.get(shape.column) ?? 0, height: SHAPE_HEIGHT });
    if (shape.project) graph.setParent(id, `p${projects.indexOf(shape.project)}`);
  }

  // Edges as long as the distance between their columns hold each shape in its own.
  const links = edges.flatMap(([fromId, toId]) => {
    const [from, to] = [placed.get(fromId), placed.get(toId)];
    return from && to ? [{ from, to }] : [];
  });
  for (const { from, to } of links) graph.setEdge(from.id, to.id, { minlen: to.shape.column - from.shape.column });
  const reached = new Set(links.map(({ to }) => to.id));
  for (const { id, shape } of placed.values()) {
    if (shape.column > 0 && !reached.has(id)) graph.setEdge("n0", id, { minlen: shape.column });
  }
  layout(graph);

  const boxOf = (id: string): Box => {
    const { x = 0, y = 0, width, height } = graph.node(id);
    return { x, y, width, height };
  };
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    shapes: [...placed.values()].map(({ id, shape }) => ({ ...boxOf(id), shape })),
    projects: projects.map((name, index) => ({ ...boxOf(`p${index}`), name })),
    edges: links.map(({ from, to }) => ({
      from: from.shape.id,
      to: to.shape.id,
      points: graph.edge(from.id, to.id).points ?? [],
    })),
  };
}
