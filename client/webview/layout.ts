// Places a picture's shapes in columns from left to right. The shapes of one project in one column are stacked in a
// box that dagre sees as one node, since its own clusters would pull shapes out of their columns. dagre places the
// columns and orders each so that few edges cross; the gaps it leaves to straighten edges are then closed.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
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
  /** `lanes` are the gaps through which an edge crosses the columns between its ends. */
  edges: { from: string; to: string; lanes: Box[] }[];
}

interface Stack extends Box {
  id: string;
  column: number;
  project: string;
  members: Shape[];
}

const SHAPE_HEIGHT = 32;
const GAP = 5;
const PROJECT_TITLE = 12;
/** Room for the headings. */
const TOP = 28;
/** Short columns are centred in at most this height, so that the change stays near the top of a tall picture. */
const CENTRED_WITHIN = 360;

function stacksOf(shapes: Shape[], widthOf: (shape: Shape) => number): Stack[] {
  const columns = grouped(shapes, ({ column }) => column);
  const widths = new Map([...columns].map(([column, members]) => [column, Math.max(...members.map(widthOf))]));
  const groups = grouped(shapes, ({ id, column, project }) => (project ? `${column} ${project}` : `\0${id}`));
  return [...groups.values()].map((members, index) => {
    const { column = 0, project = "" } = members[0] ?? {};
    const height = project ? PROJECT_TITLE + GAP + members.length * (SHAPE_HEIGHT + GAP) : SHAPE_HEIGHT;
    // dagre keeps nodes in plain objects, so it gets ids of our own making.
    return {
      id: `n${index}`,
      column,
      project,
      members,
      x: 0,
      y: 0,
      width: (widths.get(column) ?? 0) + 2 * GAP,
      height,
    };
  });
}

/** Keeps the order within each column. Returns the height of the tallest. */
function closeGaps(boxes: Box[]): number {
  const heightOf = (column: Box[]): number => column.reduce((sum, { height }) => sum + height + GAP, 0);
  const columns = [...grouped(boxes, ({ x }) => Math.round(x)).values()];
  const tallest = Math.max(...columns.map(heightOf));
  for (const column of columns) {
    let top = TOP + Math.max(0, (Math.min(tallest, CENTRED_WITHIN) - heightOf(column)) / 2);
    for (const box of column.sort((a, b) => a.y - b.y)) {
      box.y = top + box.height / 2;
      top += box.height + GAP;
    }
  }
  return tallest;
}

export function layOut({ shapes, edges }: Picture, widthOf: (shape: Shape) => number): Layout {
  const stacks = stacksOf(shapes, widthOf);
  const stackOf = new Map(stacks.flatMap((stack) => stack.members.map(({ id }) => [id, stack] as const)));
  const links = edges.flatMap(([from, to]) => {
    const [source, target] = [stackOf.get(from), stackOf.get(to)];
    return source && target ? [{ from, to, source, target }] : [];
  });

  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>().setGraph({ rankdir: "LR", ranksep: 44, marginx: 8 });
  for (const { id, width, height } of stacks) graph.setNode(id, { width, height });
  // Edges as long as the distance between their columns hold each stack in its own.
  for (const { source, target } of links)
    graph.setEdge(source.id, target.id, { minlen: target.column - source.column });
  for (const { id, column } of stacks) {
    const minlen = column - stacks[0]!.column;
    if (minlen > 0 && !links.some(({ target }) => target.id === id)) graph.setEdge("n0", id, { minlen });
  }
  layout(graph);
  for (const stack of stacks) Object.assign(stack, { x: graph.node(stack.id).x, y: graph.node(stack.id).y });

  // The long edges that leave one stack share their lanes.
  const columns = [...new Map(stacks.map((stack) => [stack.column, stack])).values()];
  const lanes = new Map<string, Box>();
  const routed = links.map(({ from, to, source, target }) => {
    const points = graph.edge(source.id, target.id).points ?? [];
    const crossed = columns.filter(({ column }) => source.column < column && column < target.column);
    const laneThrough = ({ column, x, width }: Stack): Box => {
      const [nearest] = points.toSorted((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x));
      const lane = lanes.get(`${source.id} ${column}`) ?? { x, y: nearest?.y ?? 0, width, height: 0 };
      lanes.set(`${source.id} ${column}`, lane);
      return lane;
    };
    return { from, to, lanes: crossed.map(laneThrough) };
  });
  for (const stack of stacks) if (!stack.project && stack.members[0]?.kind === "fold") stack.y = Infinity;
  const tallest = closeGaps([...stacks, ...lanes.values()]);

  const placed = new Map<string, Box & { shape: Shape }>();
  const sources = grouped(links, ({ to }) => to);
  /** Ordering a stack by where its edges come from keeps them from crossing. */
  const pull = ({ id }: Shape): number =>
    Math.min(...(sources.get(id) ?? []).map(({ from }) => placed.get(from)?.y ?? 0), 1e9);
  for (const { members, project, x, y, width, height } of stacks) {
    const first = project ? y - height / 2 + PROJECT_TITLE + GAP + SHAPE_HEIGHT / 2 : y;
    const ordered = members.toSorted(
      (a, b) => Number(a.kind === "fold") - Number(b.kind === "fold") || pull(a) - pull(b),
    );
    for (const [row, shape] of ordered.entries()) {
      placed.set(shape.id, {
        shape,
        x,
        y: first + row * (SHAPE_HEIGHT + GAP),
        width: width - 2 * GAP,
        height: SHAPE_HEIGHT,
      });
    }
  }
  return {
    width: graph.graph().width ?? 0,
    height: TOP + tallest + GAP,
    shapes: [...placed.values()],
    projects: stacks.filter(({ project }) => project).map((stack) => ({ ...stack, name: stack.project })),
    edges: routed,
  };
}
