// Chooses what to draw. However large the graph, a column shows a screenful of its nodes, those most worth seeing,
// and folds the others by project. It touches no DOM.
import type { Graph, GraphEdge, GraphNode } from "../src/graph/messages";

/** Callers further away than this share its column. */
export const FURTHEST = 4;
/** Of the change and its direct callers, and of each column after those. */
const NEAR_NODES = 9;
const FAR_NODES = 5;
const PROJECTS_IN_COLUMN = 3;
/** How many more nodes a click on a fold shows. */
export const UNFOLD_STEP = 15;

interface Fold {
  id: string;
  kind: "fold";
  column: number;
  project: string;
  members: GraphNode[];
}

export type Shape = GraphNode | Fold;

export interface Picture {
  shapes: Shape[];
  edges: GraphEdge[];
  /** The heading of each column. */
  headings: string[];
}

export interface View {
  text: string;
  onlyUnprotected: boolean;
  /** How many further nodes the user has asked for, by the id of a fold. */
  unfolded: Record<string, number>;
}

export function isMatch({ label, file, kind }: GraphNode, { text, onlyUnprotected }: View): boolean {
  return (
    (!onlyUnprotected || kind === "unprotected") && `${label} ${file}`.toLowerCase().includes(text.trim().toLowerCase())
  );
}

export function grouped<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}

/** The matches first, then what lies on one chain from the change to each. */
function filtered({ nodes, edges }: Graph, view: View): GraphNode[] {
  const matches = nodes.filter((node) => isMatch(node, view));
  if (matches.length === nodes.length) return nodes;
  const callees = grouped(edges, ([, to]) => to);
  const kept = new Set(matches.map(({ id }) => id));
  for (const id of kept) {
    const [[from] = []] = callees.get(id) ?? [];
    if (from !== undefined) kept.add(from);
  }
  return [...matches, ...nodes.filter((node) => kept.has(node.id) && !isMatch(node, view))];
}

function soleProjectOf([first, ...others]: GraphNode[]): string {
  return first && others.every(({ project }) => project === first.project) ? first.project : "";
}

function foldColumn(nodes: GraphNode[], column: number, view: View): Shape[] {
  const named = [...new Set(nodes.map(({ project }) => project))].slice(0, PROJECTS_IN_COLUMN);
  const shown = new Set(nodes.slice(0, column <= 1 ? NEAR_NODES : FAR_NODES));
  const rest = grouped(
    nodes.filter((node) => !shown.has(node)),
    ({ project }) => (named.includes(project) ? project : ""),
  );
  const shapes: Shape[] = [...shown];
  for (const [project, members] of rest) {
    const id = `\0fold ${column} ${project}`;
    shapes.push(...members.splice(0, view.unfolded[id] ?? 0));
    shapes.push(
      ...(members.length > 1
        ? [{ id, kind: "fold" as const, column, project: soleProjectOf(members), members }]
        : members),
    );
  }
  return shapes;
}

export function pictureOf(graph: Graph, view: View): Picture {
  const nodes = filtered(graph, view);
  const furthest = nodes.reduce((most, { kind, column }) => (kind === "test" ? most : Math.max(most, column)), 0);
  const last = Math.min(furthest, FURTHEST);
  const placed = nodes.map((node) => ({
    ...node,
    column: node.kind === "test" ? last + 1 : Math.min(node.column, last),
  }));
  const columns = [...grouped(placed, ({ column }) => column)].sort(([a], [b]) => a - b);
  const shapes = columns.flatMap(([column, members]) => foldColumn(members, column, view));

  const shapeOf = new Map<string, Shape>();
  for (const shape of shapes)
    for (const { id } of shape.kind === "fold" ? shape.members : [shape]) shapeOf.set(id, shape);
  const edges = new Map<string, GraphEdge>();
  for (const [from, to] of graph.edges.map((edge) => edge.map((id) => shapeOf.get(id)))) {
    // An edge runs from left to right, and broken calls stand left of the change.
    const [left, right] = to && to.column < 0 ? [to, from] : [from, to];
    if (left && right && left.column < right.column) edges.set(`${left.id}\n${right.id}`, [left.id, right.id]);
  }
  const headings = columns.map(([column, members]) => {
    const callers = graph.hasChangedCallers ? "Other callers" : "Callers";
    const distance = column === 1 ? callers : `Distance ${column}${column === last && furthest > last ? "+" : ""}`;
    const title = column < 0 ? "Broken calls" : column === 0 ? "Changed" : column > last ? "Tests" : distance;
    const possible = members.filter(({ kind }) => kind === "possible").length;
    return `${title} · ${members.length - possible}${possible > 0 ? ` (+${possible} possible)` : ""}`;
  });
  return { shapes, edges: [...edges.values()], headings };
}
