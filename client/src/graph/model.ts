// Turns a Report into the graph's nodes and edges: the change, its callers by distance, then the tests.
import { directoriesAbove, fileNameOf, type Place } from "../../../server/src/protocol/protocol";
import { STANDING_WORDS } from "../outline/callers";
import { keyOf, labelOf, type Reach, type Standing } from "../outline/reach";
import type { GraphEdge, GraphNode } from "./messages";

const KINDS: Record<Standing, GraphNode["kind"]> = {
  unprotected: "unprotected",
  untested: "unprotected",
  flaky: "tested",
  entry: "entry",
  tested: "tested",
  possible: "possible",
};

const WORTH: GraphNode["kind"][] = ["changed", "unprotected", "entry", "tested", "test", "possible"];

export function graphOf(reach: Reach): { nodes: GraphNode[]; edges: GraphEdge[] } {
  const { projects, tests } = reach.report;
  const affected = new Set(projects.affected);
  const projectOf = (file: string): string =>
    projects.total < 2 ? "" : ([...directoriesAbove(file)].find((directory) => affected.has(directory)) ?? "");
  const nodes = new Map<string, GraphNode>();
  const edges: GraphEdge[] = [];
  function add(id: string, place: Place, kind: GraphNode["kind"], detail: string, column: number): void {
    const { file, line } = place;
    nodes.set(id, { id, kind, label: labelOf(place), detail, file, line, column, project: projectOf(file) });
  }

  for (const definition of reach.changed) add(keyOf(definition), definition, "changed", definition.change, 0);
  let frontier: Place[] = reach.changed;
  let column = 0;
  while (frontier.length > 0) {
    const calls = frontier.flatMap((callee) => reach.callersOf(callee).map((caller) => ({ callee, caller })));
    const sureFirst = calls.toSorted(
      (a, b) => Number(a.caller.edge === "possible") - Number(b.caller.edge === "possible"),
    );
    frontier = [];
    column++;
    for (const { callee, caller } of sureFirst) {
      const id = keyOf(caller);
      if (!nodes.has(id)) {
        add(id, caller, KINDS[caller.standing], STANDING_WORDS[caller.standing], column);
        frontier.push(caller);
      }
      // Only shortest chains are drawn: the others would cross the picture and say little.
      if (nodes.get(id)?.column === column) edges.push([keyOf(callee), id]);
    }
  }

  for (const { file, proof, tier } of tests.files) {
    const reached = proof.find((place) => nodes.has(keyOf(place)));
    if (!reached) continue;
    add(file, { file, line: proof[0]?.line ?? 1, name: fileNameOf(file) }, "test", `${tier} test`, column);
    edges.push([keyOf(reached), file]);
  }
  return { nodes: [...nodes.values()].sort((a, b) => WORTH.indexOf(a.kind) - WORTH.indexOf(b.kind)), edges };
}
