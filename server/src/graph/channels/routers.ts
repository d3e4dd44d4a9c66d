// Routers, and the prefixes that they are served under.
import { RUNTIME_TEXT } from "../../facts/channels";
import type { Entity } from "../model";
import type { End, RouterName } from "./ends";

/** A definition, or a local variable of one. */
export interface Router {
  entity: Entity;
  /** Of a function's local routers, those that it does not mount itself are what it returns or was given. */
  around: Router | undefined;
  ownPrefix: string;
  mounts: { parent: Router | undefined; prefix: string }[];
}

export interface RouterPlace {
  prefix: string;
  /** The routers on the way, outermost first. */
  routers: Entity[];
}

const MAX_MOUNT_DEPTH = 12;
const MAX_PLACES = 64;

export class Routers {
  private readonly known = new Map<Entity, Map<string, Router>>();

  constructor(mounts: readonly End[]) {
    for (const { routers, parent, keys } of mounts) {
      // A prefix that cannot be read counts as none, and requests then match by their end.
      const prefixes = (keys[0] as string[]).map((prefix) => prefix.replaceAll(RUNTIME_TEXT, ""));
      for (const child of routers.map((name) => this.named(name))) {
        if (!parent) child.ownPrefix = prefixes[0]!;
        else for (const prefix of prefixes) child.mounts.push({ parent: parent[0] && this.named(parent[0]), prefix });
      }
    }
  }

  private of(entity: Entity, local: string): Router {
    const routers = this.known.get(entity) ?? new Map<string, Router>();
    this.known.set(entity, routers);
    if (!routers.has(local))
      routers.set(local, { entity, around: local ? this.of(entity, "") : undefined, ownPrefix: "", mounts: [] });
    return routers.get(local)!;
  }

  /** A variable stands for what it was given, where that is a router too. */
  named({ entity, local, source }: RouterName): Router {
    const given = source && this.named(source);
    return given?.entity.file.facts.notes.servesRoutes ? given : this.of(entity, local);
  }
}

/** Each prefix that a router is served under, with the routers on the way. */
export function placesOf(router: Router | undefined, trail: readonly Router[] = []): RouterPlace[] {
  if (!router || trail.includes(router) || trail.length > MAX_MOUNT_DEPTH) return [{ prefix: "", routers: [] }];
  const mounts = router.mounts.length > 0 ? router.mounts : [{ parent: router.around, prefix: "" }];
  const places = mounts.flatMap(({ parent, prefix }) =>
    placesOf(parent, [...trail, router]).map((outer) => ({
      prefix: `${outer.prefix}/${prefix}/${router.ownPrefix}`,
      routers: [...outer.routers, router.entity],
    })),
  );
  return places.slice(0, MAX_PLACES);
}
