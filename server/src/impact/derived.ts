// What is worked out from the graph and remembered. It holds no positions, so most keystrokes cost it nothing.
import type { Delta } from "../graph/edge-store";
import type { Graph } from "../graph/graph";
import type { Entity, SourceFile } from "../graph/model";
import { Uses } from "../graph/uses";
import { TestReach } from "./test-reach";

const REMEMBERED_ANSWERS = 8;

/** Whether an answer still holds, given the entities whose uses changed. */
type Survives<T> = (stale: ReadonlySet<Entity>, answer: T) => boolean;

interface Memory {
  answer: unknown;
  survives: Survives<never> | undefined;
}

const ALWAYS = (): boolean => true;

/** A new one is needed after a total `Delta`, and when the projects or the configuration change. */
export class Derived {
  readonly uses: Uses;
  readonly reach: TestReach;
  private readonly topics = new Map<string, Map<unknown, Memory>>();
  private readonly dependents = new Map<SourceFile, readonly SourceFile[]>();
  private readonly ids = new WeakMap<object, number>();
  private nextId = 0;

  constructor(readonly graph: Graph) {
    this.uses = new Uses(graph);
    this.reach = new TestReach(graph, this.uses);
  }

  forget(delta: Delta): void {
    if (delta.entities.size + delta.names.size === 0) return;
    const stale = this.uses.forget(delta);
    this.reach.forget(stale);
    for (const { file } of delta.entities) this.dependents.delete(file.successor ?? file);
    for (const table of this.topics.values()) {
      for (const [key, { answer, survives }] of table) if (!survives?.(stale, answer as never)) table.delete(key);
    }
  }

  /** `topic` names one question, always with the same type of answer. By default any change to an edge ends it. */
  remember<T>(topic: string, key: unknown, compute: () => T, survives?: Survives<T>): T {
    let table = this.topics.get(topic);
    if (!table) this.topics.set(topic, (table = new Map<unknown, Memory>()));
    const known = table.get(key);
    if (known) return known.answer as T;
    // Text keys describe a change, of which there is no end.
    if (typeof key === "string" && table.size >= REMEMBERED_ANSWERS) table.delete(table.keys().next().value);
    const answer = compute();
    table.set(key, { answer, survives });
    return answer;
  }

  /** For an answer that no edge bears on, beyond what its key stands for. */
  rememberForGood<T>(topic: string, key: unknown, compute: () => T): T {
    return this.remember(topic, key, compute, ALWAYS);
  }

  keyOf(items: readonly object[]): string {
    return items.map((item) => this.ids.get(item) ?? this.ids.set(item, this.nextId++).get(item)).join();
  }

  /** The files that import this one or use something in it. */
  dependentsOf(file: SourceFile): readonly SourceFile[] {
    let known = this.dependents.get(file);
    if (known) return known;
    const found = new Set<SourceFile>();
    for (const entity of file.entities.concat(file.gone)) for (const edge of entity.incoming) found.add(edge.file);
    found.delete(file);
    this.dependents.set(file, (known = [...found]));
    return known;
  }
}
