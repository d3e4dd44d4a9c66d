// A request may go to any of a thousand routes, or through a hundred middleware, and a suite makes thousands of them.
// So like requests all lead to one nameless module, a relay, and only that has an edge to each handler.
import type { EdgeStore } from "../edge-store";
import { EdgeUse, Entity, NO_REFERENCE, SourceFile } from "../model";
import { EdgeList } from "./ends";

/** What a request runs, and what a test must also have reached to get there. */
export type Stop = [handler: Entity, isSure: boolean, requires: Entity | undefined];

export class Relays {
  /** A relay outlasts the routes, so that the edges that stay the same are kept. */
  private readonly byKey = new Map<string, Entity>();
  private readonly current = new Set<Entity>();

  constructor(private readonly edges: EdgeStore) {}

  /** Requests with the same `key` must have the same stops. */
  relayFor(key: string, channel: string, stops: readonly Stop[]): Entity {
    let owner = this.byKey.get(key);
    if (!owner) {
      const file = new SourceFile(key, undefined);
      file.role = "support";
      file.rank = -1;
      file.entities = [(owner = new Entity(file, file.facts.definitions[0]!))];
      this.byKey.set(key, owner);
    }
    if (this.current.has(owner)) return owner;
    this.current.add(owner);
    const list = new EdgeList(EdgeUse.Relay);
    const consumer = { file: owner.file, reference: NO_REFERENCE, flags: 0, owner, channel };
    for (const stop of stops) list.add(consumer, ...stop);
    this.edges.setChannelEdges(owner.file, list.edges);
    return owner;
  }

  /** The routes have changed. */
  forgetStops(): void {
    this.current.clear();
  }

  dropUnused(): void {
    this.edges.sweep();
    for (const [key, relay] of this.byKey) {
      if (relay.incoming.length > 0) continue;
      this.edges.setChannelEdges(relay.file, []);
      this.byKey.delete(key);
      this.current.delete(relay);
    }
  }
}
