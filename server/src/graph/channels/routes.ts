// Joins the requests in test code to the handlers that serve them, through the routers that are mounted in between.
import { append } from "../../base/collections";
import { concernsRoutes, MOUNT, ROUTE, UNREADABLE_PATH } from "../../facts/channels";
import { Kind, Op } from "../../facts/facts";
import type { Edge, Entity, SourceFile } from "../model";
import { Resolver, type World } from "../resolver";
import { edgeBetween, type Ends } from "./ends";
import { matchPath, segmentsOf } from "./route-patterns";

/** A definition, or a local variable of one. */
interface Router {
  entity: Entity;
  /** Of a function's local routers, those that it does not mount itself are what it returns or was given. */
  around: Router | undefined;
  ownPrefix: string;
  mounts: { parent: Router | undefined; prefix: string }[];
}

interface Route {
  handler: Entity;
  method: string;
  /** Undefined when it cannot be read. */
  pattern: string[] | undefined;
  /** The routers that it is served through. */
  routers: Entity[];
}

const MAX_MOUNT_DEPTH = 12;
const MAX_PLACES = 64;

class Routers {
  private readonly known = new Map<Entity, Map<string, Router>>();
  private readonly resolvers = new Map<SourceFile, Resolver>();

  constructor(private readonly world: World) {}

  private of(entity: Entity, local: string): Router {
    const routers = this.known.get(entity) ?? new Map<string, Router>();
    this.known.set(entity, routers);
    if (!routers.has(local))
      routers.set(local, { entity, around: local ? this.of(entity, "") : undefined, ownPrefix: "", mounts: [] });
    return routers.get(local)!;
  }

  /** A call of a function that builds a router stands for that function, and a variable for what it was given. */
  named(file: SourceFile, expression: number, depth = 0): Router[] {
    const { facts } = file;
    const op = facts.op(expression);
    if (op === Op.Named)
      return [this.of(file.entities[facts.extra(facts.operand(expression))]!, facts.name(expression))];
    if (op === Op.Call || op === Op.Content || op === Op.Unwrap)
      return this.named(file, facts.operand(expression), depth);
    const resolver = this.resolvers.get(file) ?? new Resolver(this.world, file);
    this.resolvers.set(file, resolver);
    const entities = resolver
      .start(expression)
      .flatMap((value) =>
        value.kind === "entity" && value.entity.parent && !value.entity.file.isPrelude ? [value.entity] : [],
      );
    return entities.map((entity) => {
      const mayHoldRouter = entity.kind === Kind.Value && depth < MAX_MOUNT_DEPTH;
      const source = mayHoldRouter ? this.named(entity.file, entity.definition.value, depth + 1)[0] : undefined;
      return source && concernsRoutes(source.entity.file.facts) ? source : this.of(entity, "");
    });
  }
}

/** Each prefix that a router is served under, with the routers on the way. */
function placesOf(router: Router | undefined, trail: readonly Router[] = []): { prefix: string; routers: Entity[] }[] {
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

const routeOfFile = (file: SourceFile): string | undefined =>
  file.current.frameworks.map((each) => each.routeOfFile?.(file.path)).find((path) => path !== undefined);

function routesIn(ends: Ends, routers: Routers): Map<string | undefined, Route[]> {
  for (const { file, subject, keys } of ends.providing(MOUNT)) {
    const [prefix, parent] = keys;
    for (const child of routers.named(file, subject)) {
      if (parent === undefined) child.ownPrefix = file.facts.name(prefix!);
      else child.mounts.push({ parent: routers.named(file, parent)[0], prefix: file.facts.name(prefix!) });
    }
  }
  const routes = new Map<string | undefined, Route[]>();
  for (const { file, owner: handler, subject, keys } of ends.providing(ROUTE)) {
    const [method = "", written = ""] = keys.map((item) => file.facts.name(item));
    // An empty path on no router is served at the file's own place, if the file has one.
    const path = written === "" && file.facts.op(subject) === Op.Nothing ? routeOfFile(file) : written;
    if (path === undefined) continue;
    for (const { prefix, routers: through } of placesOf(routers.named(file, subject)[0])) {
      const pattern = path === UNREADABLE_PATH ? undefined : segmentsOf(`${prefix}/${path}`);
      append(routes, file.rules?.family, { handler, method, pattern, routers: through });
    }
  }
  return routes;
}

function best(routes: readonly Route[], score: (route: Route) => number | undefined): Route[] {
  const scores = routes.map(score);
  const highest = scores.reduce((most: number, each) => Math.max(most, each ?? -Infinity), -Infinity);
  return routes.filter((_, index) => scores[index] === highest);
}

function sharedFolders(a: string, b: string): number {
  let count = 0;
  for (let at = 0; at < a.length && a[at] === b[at]; at++) if (a[at] === "/") count++;
  return a === b ? count + 1 : count;
}

/** The routes that surely serve a request, or failing those, the ones that may. */
function served(routes: readonly Route[], path: string): [Route[], sure: boolean] {
  if (path === UNREADABLE_PATH) return [[...routes], false];
  const requested = segmentsOf(path);
  const exact = best(routes, ({ pattern }) => pattern && matchPath(pattern, requested));
  if (exact.length > 0) return [exact, true];
  // A prefix may have been added in a way that cannot be read, to the routes or to the client's address.
  const byEnd = best(routes, ({ pattern }) => {
    const length = Math.min(pattern?.length ?? 0, requested.length);
    return (length > 0 && matchPath(pattern!.slice(-length), requested.slice(-length))) || undefined;
  });
  return [[...byEnd, ...routes.filter(({ pattern }) => !pattern)], false];
}

export function joinRoutes(world: World, ends: Ends): Edge[] {
  const routers = new Routers(world);
  const routes = routesIn(ends, routers);
  const edges: Edge[] = [];
  const linked = new Map<Entity, Map<Entity, boolean>>();
  for (const request of routes.size > 0 ? ends.consuming(ROUTE) : []) {
    const { file, owner: from, subject, keys } = request;
    if (!from.isTestCode || file.successor) continue;
    const [method = "", path = ""] = keys.map((item) => file.facts.name(item));
    const applications = routers.named(file, subject).map(({ entity }) => entity);
    const offered = (routes.get(file.rules?.family) ?? []).filter(
      (route) => !method || !route.method || route.method === method || (method === "HEAD" && route.method === "GET"),
    );
    const own = offered.filter((route) => route.routers.some((router) => applications.includes(router)));
    let [found, sure] = served(own, path);
    if (found.length === 0) [found, sure] = served(offered, path);
    // Among applications that serve the same path, a test means the one nearest to it.
    if (sure) found = best(found, ({ handler }) => sharedFolders(handler.file.path, file.path));
    const known = linked.get(from) ?? new Map<Entity, boolean>();
    linked.set(from, known);
    for (const { handler } of found) {
      if (known.get(handler) === true || known.get(handler) === sure) continue;
      known.set(handler, sure);
      const edge = edgeBetween(request, handler);
      edge.uncertain = !sure;
      // A route declared on an interface is served by what implements it.
      if (handler.parent?.kind === Kind.Type) edge.receiver = handler.parent;
      edges.push(edge);
    }
  }
  return edges;
}
