// Which test files reach an entity. Sets of tests are bits; only the part of the graph that leads to what is asked
// about is solved, and stays solved until something that leads to it changes.
import { closureOf } from "../base/collections";
import { Flag, Kind } from "../facts/facts";
import type { Graph } from "../graph/graph";
import type { Edge, Entity, SourceFile } from "../graph/model";
import { containersOf, directSupertypes, type Uses } from "../graph/uses";
import { type Input, inputsOf } from "./reach-inputs";

export type TestSet = bigint;

interface Node {
  entity: Entity;
  inputs: Input[];
  tests: TestSet;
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

interface Trail extends Step {
  tests: TestSet;
  next: Trail | undefined;
}

export function isTestFile(file: SourceFile): boolean {
  if (file.isDeleted || file.role === "support") return false;
  return file.role === "test" || file.entities.some((entity) => entity.parent && entity.has(Flag.Test));
}

export class TestReach {
  /** Sorted by path. */
  readonly testFiles: readonly SourceFile[];
  private readonly positions = new Map<SourceFile, number>();
  private readonly nodes = new Map<Entity, Node>();

  constructor(
    graph: Graph,
    private readonly uses: Uses,
  ) {
    this.testFiles = graph.sources.filter(isTestFile);
    for (const [position, file] of this.testFiles.entries()) this.positions.set(file, position);
  }

  setOf(file: SourceFile): TestSet {
    const position = this.positions.get(file);
    return position === undefined ? 0n : 1n << BigInt(position);
  }

  filesIn(tests: TestSet): SourceFile[] {
    const digits = tests.toString(2);
    return this.testFiles.filter((_, position) => digits[digits.length - 1 - position] === "1");
  }

  /** The test that an entity is itself part of. */
  private ownTests(entity: Entity): TestSet {
    const isRun = entity.file.role === "test" || !entity.parent || entity.has(Flag.Test);
    return isRun ? this.setOf(entity.file.successor ?? entity.file) : 0n;
  }

  testsOf(entity: Entity): TestSet {
    return (this.nodes.get(entity) ?? this.solve(entity)).tests;
  }

  isSolved(entity: Entity): boolean {
    return this.nodes.has(entity);
  }

  /** Forgets the entities whose uses changed, and all that they lead to. */
  forget(stale: ReadonlySet<Entity>): void {
    // Where a type is made decides how its members, and those that it inherits, are reached.
    const holders = closureOf(
      [...stale].filter((entity) => entity.kind !== Kind.Module),
      directSupertypes,
    );
    const members = [...holders]
      .flatMap(containersOf)
      .flatMap((holder) => [...(holder.members?.values() ?? [])].flat());
    const first = [...stale, ...members].flatMap((entity) => this.nodes.get(entity) ?? []);
    const dropped = closureOf(first, (node) => node.readers ?? []);
    for (const { entity } of dropped) this.nodes.delete(entity);
    for (const node of dropped) {
      for (const { from, gate } of node.inputs) {
        this.nodes.get(from)?.readers?.delete(node);
        if (gate) this.nodes.get(gate)?.readers?.delete(node);
      }
    }
  }

  private solve(start: Entity): Node {
    const order: Node[] = [];
    const stack: { node: Node; sources: Entity[] }[] = [];
    const open = (entity: Entity): Node => {
      const inputs = inputsOf(entity, this.uses);
      const node: Node = { entity, inputs, tests: this.ownTests(entity), readers: undefined, isQueued: true };
      const sources: Entity[] = [];
      for (const { from, gate } of inputs) {
        sources.push(from);
        if (gate) sources.push(gate);
      }
      this.nodes.set(entity, node);
      stack.push({ node, sources });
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
        for (const input of node.inputs) tests |= this.passing(input);
        if (tests === node.tests) continue;
        node.tests = tests;
        isSettled = false;
        if (node.readers) for (const reader of node.readers) reader.isQueued = true;
      }
    }
    return root;
  }

  private passing({ from, gate }: Input): TestSet {
    const { tests } = this.nodes.get(from)!;
    return gate && tests !== 0n ? tests & this.nodes.get(gate)!.tests : tests;
  }

  /** For each test that reaches a target, a shortest chain; a sure one where there is one. */
  proofs(targets: readonly Entity[]): Map<SourceFile, Proof> {
    const proofs = new Map<SourceFile, Proof>();
    let wanted = targets.reduce((all, target) => all | this.testsOf(target), 0n);
    for (const sure of [true, false]) {
      const visited = new Map<Entity, TestSet>();
      const queue: Trail[] = [];
      const visit = (entity: Entity, offered: TestSet, edge?: Edge, next?: Trail): void => {
        if (offered === 0n) return;
        const seen = visited.get(entity);
        const tests = seen === undefined ? offered : offered & ~seen;
        if (tests === 0n) return;
        visited.set(entity, seen === undefined ? tests : seen | tests);
        const trail = { entity, edge, tests, next };
        queue.push(trail);
        const arrived = tests & this.ownTests(entity) & wanted;
        if (arrived === 0n) return;
        wanted &= ~arrived;
        const steps: Step[] = [];
        for (let step: Trail | undefined = trail; step; step = step.next)
          steps.push({ entity: step.entity, edge: step.edge });
        proofs.set(entity.file.successor ?? entity.file, { steps, sure });
      };
      for (const target of targets) visit(target, this.testsOf(target) & wanted);
      for (const trail of queue) {
        const tests = trail.tests & wanted;
        if (tests === 0n) continue;
        for (const input of this.nodes.get(trail.entity)!.inputs) {
          if (input.sure || !sure) visit(input.from, tests & this.passing(input), input.edge, trail);
        }
      }
    }
    return proofs;
  }
}
