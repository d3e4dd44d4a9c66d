// Which tests reach an entity. Only the part of the graph that leads to what is asked about is solved, and it stays
// solved until something that leads to it changes.
import { closureOf } from "../base/collections";
import { Flag, Kind } from "../facts/facts";
import { type TestItem, wholeFile } from "../facts/test-item";
import type { Graph } from "../graph/graph";
import { type Edge, EdgeUse, type Entity, type SourceFile } from "../graph/model";
import { containersOf, directSupertypes, type Uses } from "../graph/uses";
import { type WayIn, waysInto } from "./reach-rules";
import { both, either, NO_TESTS, TestCatalogue, type TestSet, without } from "./test-set";

/** An entity, and the tests found to reach it so far. */
interface Node {
  entity: Entity;
  waysIn: WayIn[];
  tests: TestSet;
  /** The nodes that have this one among their ways in. */
  readers: Set<Node> | undefined;
  isQueued: boolean;
}

/** One link of a chain: `entity` gets to the next one through `edge`. */
export interface Step {
  entity: Entity;
  edge: Edge | undefined;
}

export interface Proof {
  /** From the test to a target. */
  steps: Step[];
  /** No link is merely possible. */
  sure: boolean;
}

/** A chain that is being followed back from a target, for the tests that can still lie at its start. */
interface Trail extends Step {
  tests: TestSet;
  next: Trail | undefined;
}

const isSameWay = (a: WayIn, b: WayIn): boolean =>
  a.from === b.from && a.prerequisite === b.prerequisite && a.sure === b.sure && a.edge === b.edge;

function sourcesOf(waysIn: readonly WayIn[]): Entity[] {
  const sources: Entity[] = [];
  for (const { from, prerequisite } of waysIn) {
    sources.push(from);
    if (prerequisite) sources.push(prerequisite);
  }
  return sources;
}

export function isTestFile(file: SourceFile): boolean {
  if (file.isDeleted || file.role === "support") return false;
  return file.role === "test" || file.entities.some((entity) => entity.parent && entity.has(Flag.Test));
}

export class TestReach {
  /** Sorted by path. */
  readonly testFiles: readonly SourceFile[];
  readonly catalogue: TestCatalogue;
  private readonly items: ReadonlyMap<SourceFile, TestItem>;
  private readonly nodes = new Map<Entity, Node>();

  constructor(
    graph: Graph,
    private readonly uses: Uses,
  ) {
    this.testFiles = graph.sources.filter(isTestFile);
    this.items = new Map(this.testFiles.map((file) => [file, wholeFile(file.path)]));
    this.catalogue = new TestCatalogue([...this.items.values()]);
  }

  holdsTests(file: SourceFile): boolean {
    return this.items.has(file);
  }

  isReached(entity: Entity): boolean {
    return this.testsOf(entity) !== NO_TESTS;
  }

  /** The test that an entity is itself part of. */
  private ownTests(entity: Entity): TestSet {
    const isRun = entity.file.role === "test" || !entity.parent || entity.has(Flag.Test);
    const item = isRun ? this.items.get(entity.file.current) : undefined;
    return item ? this.catalogue.setOf(item) : NO_TESTS;
  }

  testsOf(entity: Entity): TestSet {
    return (this.nodes.get(entity) ?? this.solve(entity)).tests;
  }

  /**
   * Takes in that the uses of some entities changed, and returns those whose tests or proofs may now differ. A call from
   * code that no test reaches, such as a method that is being written, alters nothing and costs nothing.
   */
  update(stale: ReadonlySet<Entity>): Set<Entity> {
    // Where a type is made decides how its members, and those that it inherits, are reached.
    const holders = closureOf(
      [...stale].filter((entity) => entity.kind !== Kind.Module),
      directSupertypes,
    );
    const members = [...holders]
      .flatMap(containersOf)
      .flatMap((holder) => [...(holder.members?.values() ?? [])].flat());
    const carriesTests = (way: WayIn): boolean => this.testsComingBy(way) !== NO_TESTS;
    const changes = [...new Set([...stale, ...members])].flatMap((entity) => {
      const node = this.nodes.get(entity);
      if (!node) return [];
      // Nothing rests on such a node, and its entity may be one that no longer exists.
      const waysIn = node.readers?.size || node.tests !== NO_TESTS ? waysInto(entity, this.uses) : undefined;
      return [{ node, waysIn, carrying: node.waysIn.filter(carriesTests) }];
    });
    const forgotten = new Set<Entity>();
    const keepsAll = (carrying: readonly WayIn[], waysIn: readonly WayIn[]): boolean => {
      let kept = 0;
      for (const way of waysIn) if (kept < carrying.length && isSameWay(way, carrying[kept]!)) kept++;
      return kept === carrying.length;
    };
    this.forget(
      changes.flatMap(({ node, waysIn, carrying }) => (waysIn && keepsAll(carrying, waysIn) ? [] : node)),
      forgotten,
    );

    // The others lost no test. They stand, unless a new way brings them one.
    const standing = changes.filter(({ node }) => !forgotten.has(node.entity));
    for (const { node, waysIn } of standing) {
      this.stopReading(node);
      node.waysIn = waysIn!;
      for (const source of sourcesOf(waysIn!))
        ((this.nodes.get(source) ?? this.solve(source)).readers ??= new Set()).add(node);
    }
    const grown = standing.filter(({ node, carrying }) => node.waysIn.filter(carriesTests).length > carrying.length);
    this.forget(
      grown.map(({ node }) => node),
      forgotten,
    );
    return forgotten;
  }

  /** Forgets nodes, and all that they lead to. */
  private forget(first: readonly Node[], forgotten: Set<Entity>): void {
    const dropped = closureOf(first, (node) => node.readers ?? []);
    for (const { entity } of dropped) {
      this.nodes.delete(entity);
      forgotten.add(entity);
    }
    for (const node of dropped) this.stopReading(node);
  }

  private stopReading(node: Node): void {
    for (const source of sourcesOf(node.waysIn)) this.nodes.get(source)?.readers?.delete(node);
  }

  private solve(start: Entity): Node {
    const order: Node[] = [];
    const stack: { node: Node; sources: Entity[] }[] = [];
    const open = (entity: Entity): Node => {
      const waysIn = waysInto(entity, this.uses);
      const node: Node = { entity, waysIn, tests: this.ownTests(entity), readers: undefined, isQueued: true };
      this.nodes.set(entity, node);
      stack.push({ node, sources: sourcesOf(waysIn) });
      return node;
    };
    const root = open(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const source = top.sources.pop();
      if (!source) {
        order.push(stack.pop()!.node);
        continue;
      }
      ((this.nodes.get(source) ?? open(source)).readers ??= new Set()).add(top.node);
    }
    // Sources come before their readers, so only cycles need another round.
    for (let isSettled = false; !isSettled;) {
      isSettled = true;
      for (const node of order) {
        if (!node.isQueued) continue;
        node.isQueued = false;
        let { tests } = node;
        for (const way of node.waysIn) tests = either(tests, this.testsComingBy(way));
        if (tests === node.tests) continue;
        node.tests = tests;
        isSettled = false;
        if (node.readers) for (const reader of node.readers) reader.isQueued = true;
      }
    }
    return root;
  }

  private testsComingBy({ from, prerequisite }: WayIn): TestSet {
    const { tests } = this.nodes.get(from)!;
    return prerequisite && tests !== NO_TESTS ? both(tests, this.nodes.get(prerequisite)!.tests) : tests;
  }

  /** Each entity on a chain to a target that a test file's code uses directly, with the files whose chains so begin. */
  entriesFromTests(targets: readonly Entity[]): Map<Entity, Set<SourceFile>> {
    // For each entity, the tests that get from it to a target.
    const leading = new Map(targets.map((target) => [target, this.testsOf(target)]));
    const entries = new Map<Entity, Set<SourceFile>>();
    // A set is visited in order, and what is deleted and added again is visited again.
    const waiting = new Set(targets);
    for (const entity of waiting) {
      waiting.delete(entity);
      const tests = leading.get(entity)!;
      for (const way of this.nodes.get(entity)!.waysIn) {
        const coming = both(tests, this.testsComingBy(way));
        if (coming === NO_TESTS) continue;
        const { from } = way;
        const file = from.file.current;
        const item = file === entity.file.current ? undefined : this.items.get(file);
        if (item && both(coming, this.catalogue.setOf(item)) !== NO_TESTS)
          entries.set(entity, (entries.get(entity) ?? new Set<SourceFile>()).add(file));
        const known = leading.get(from) ?? NO_TESTS;
        const all = either(known, coming);
        if (all === known) continue;
        leading.set(from, all);
        waiting.add(from);
      }
    }
    return entries;
  }

  /** For each test that reaches a target, a shortest chain; a sure one where there is one. */
  proofs(targets: readonly Entity[]): Map<SourceFile, Proof> {
    const proofs = new Map<SourceFile, Proof>();
    let wanted = targets.reduce((all, target) => either(all, this.testsOf(target)), NO_TESTS);
    for (const sure of [true, false]) {
      const visited = new Map<Entity, TestSet>();
      const queue: Trail[] = [];
      const visit = (entity: Entity, offered: TestSet, edge?: Edge, next?: Trail): void => {
        if (offered === NO_TESTS) return;
        const seen = visited.get(entity);
        const tests = seen === undefined ? offered : without(offered, seen);
        if (tests === NO_TESTS) return;
        visited.set(entity, seen === undefined ? tests : either(seen, tests));
        const trail = { entity, edge, tests, next };
        queue.push(trail);
        const arrived = both(both(tests, wanted), this.ownTests(entity));
        if (arrived === NO_TESTS) return;
        wanted = without(wanted, arrived);
        const steps: Step[] = [];
        for (let step: Trail | undefined = trail; step; step = step.next)
          if (step.edge?.use !== EdgeUse.Relay) steps.push({ entity: step.entity, edge: step.edge });
        proofs.set(entity.file.current, { steps, sure });
      };
      for (const target of targets) visit(target, both(this.testsOf(target), wanted));
      for (const trail of queue) {
        const tests = both(trail.tests, wanted);
        if (tests === NO_TESTS) continue;
        for (const way of this.nodes.get(trail.entity)!.waysIn) {
          if (way.sure || !sure) visit(way.from, both(tests, this.testsComingBy(way)), way.edge, trail);
        }
      }
    }
    return proofs;
  }
}
