import assert from "node:assert/strict";
import type { Graph, GraphNode } from "../../client/src/graph/messages";
import { graphOf } from "../../client/src/graph/model";
import { Reach } from "../../client/src/outline/reach";
import { FURTHEST, pictureOf } from "../../client/webview/folding";
import { layOut } from "../../client/webview/layout";
import { overviewOf } from "../../server/src/lsp/overview";
import { analysed, callerOf, functionNamed, testOf } from "../support/analysis";
import { repositoryWith, write } from "../support/repository";

const WHOLE = { text: "", onlyUnprotected: false, unfolded: {} };

/** One change, 1,000 callers over seven distances and twelve projects, and 200 tests. */
function largeGraph(): Graph {
  const node = (id: string, kind: GraphNode["kind"], column: number, n: number): GraphNode => {
    return { id, kind, column, label: id, detail: "", file: `${id}.ts`, line: 1, project: `p${(n * 7) % 12}` };
  };
  const callers = Array.from({ length: 1000 }, (_, n) =>
    node(`f${n}`, n % 50 === 7 ? "unprotected" : "tested", 1 + Math.floor(n / 150), n),
  );
  const tests = Array.from({ length: 200 }, (_, n) => node(`t${n}`, "test", 8, n));
  const worstFirst = callers.toSorted((a, b) => Number(a.kind === "tested") - Number(b.kind === "tested"));
  return {
    title: "",
    note: "",
    nodes: [node("constructor", "changed", 0, 0), ...worstFirst, ...tests],
    edges: [
      ...callers.map(({ id }, n): [string, string] => [n < 150 ? "constructor" : `f${n - 150}`, id]),
      ...tests.map(({ id }, n): [string, string] => [`f${n * 5}`, id]),
    ],
  };
}

describe("the graph of a Report", () => {
  it("draws an untested example as an entry point at any distance, for the change and for one function", async () => {
    const root = repositoryWith({
      "src/one.ts": functionNamed("one"),
      "src/two.ts": callerOf("one", "./one", "two"),
      "src/two.test.ts": testOf("two", "./two"),
      "src/bare.ts": callerOf("two", "./two", "bare"),
      "examples/near.ts": callerOf("one", "../src/one", "near"),
      "examples/far.ts": callerOf("two", "../src/two", "far"),
    });
    write(root, { "src/one.ts": functionNamed("one", 2) });
    const analysis = await analysed(root);
    for (const line of [undefined, 1]) {
      const { nodes } = graphOf(new Reach(overviewOf(analysis, "src/one.ts", { uri: "", line })));
      assert.deepEqual(Object.fromEntries(nodes.map(({ label, kind }) => [label, kind])), {
        one: "changed",
        two: "tested",
        bare: "unprotected",
        near: "entry",
        far: "entry",
        "two.test.ts": "test",
      });
    }
  });
});

describe("the graph's picture", () => {
  it("folds 1,000 functions into a screenful, and loses none", () => {
    const { shapes, headings } = pictureOf(largeGraph(), WHOLE);
    assert.ok(shapes.length <= 16 * (FURTHEST + 1) + 1);
    assert.equal(shapes.flatMap((shape) => (shape.kind === "fold" ? shape.members : shape)).length, 1201);
    assert.deepEqual(headings.slice(-2), ["Distance 4+ · 550", "Tests · 200"]);
    assert.ok(["f7", "f57", "f107"].every((id) => shapes.some((shape) => shape.id === id)));
  });

  it("keeps the chain from the change to what the filter matches", () => {
    const { shapes } = pictureOf(largeGraph(), { ...WHOLE, text: "F449.TS" });
    assert.deepEqual(
      shapes.map(({ id }) => id),
      ["constructor", "f149", "f299", "f449"],
    );
  });

  it("lays each column out at one x, with no shape over another", () => {
    const { shapes } = layOut(pictureOf(largeGraph(), WHOLE), () => 100);
    for (const a of shapes) {
      for (const b of shapes.filter((other) => other !== a)) {
        assert.equal(Math.sign(Math.round(a.x - b.x)) + 0, Math.sign(a.shape.column - b.shape.column));
        assert.ok(a.shape.column !== b.shape.column || Math.abs(a.y - b.y) >= a.height);
      }
    }
  });
});
