// The places where a file provides and consumes keys, with those keys evaluated.
import { sameItems } from "../../base/collections";
import { FORWARDED_REQUEST, MIDDLEWARE, MOUNT, REDIRECT, ROUTE, RUNTIME_TEXT } from "../../facts/channels";
import { Flag, Kind, Op, ReferenceFlag, UNKNOWN_EXPRESSION, Use } from "../../facts/facts";
import type { PlacedEnd } from "../../facts/rules";
import { Edge, EdgeUse, type Entity, NO_REFERENCE, type SourceFile } from "../model";
import { membersNamed } from "../names";
import type { Resolver } from "../resolver";
import { definitionsOf, type Key, keysOf, textsOf } from "./keys";
import { pageEndsOf } from "./pages";

/** A definition, or with `local`, a variable in it. */
export interface RouterName {
  entity: Entity;
  local: string;
  /** What the definition was given, which may be the router itself: `router = make_router()`. */
  source?: RouterName;
}

export interface End {
  file: SourceFile;
  reference: number;
  flags: ReferenceFlag;
  /** The code that consumes, or the definition that provides. */
  owner: Entity;
  channel: string;
  /** For each key, all that it may be. */
  keys: Key[][];
  /** On the channels of routes: the subject, and for a mount, the parent. */
  routers: RouterName[];
  parent?: RouterName[];
}

export interface Ends {
  providers: End[];
  consumers: End[];
}

const ROUTING = new Set([ROUTE, MOUNT, MIDDLEWARE, REDIRECT]);
const MAX_ALIAS_DEPTH = 12;

/** A call of a function that builds a router stands for that function. */
function routersNamedBy(resolver: Resolver, file: SourceFile, expression: number, depth = 0): RouterName[] {
  const { facts } = file;
  const op = facts.op(expression);
  if (op === Op.Named)
    return [{ entity: file.entities[facts.extra(facts.operand(expression))]!, local: facts.name(expression) }];
  if (op === Op.Call || op === Op.Content || op === Op.Unwrap)
    return routersNamedBy(resolver, file, facts.operand(expression), depth);
  return resolver
    .withNewBudget(() => resolver.evaluate(file, expression, undefined))
    .flatMap((value) => {
      if (value.kind !== "entity" || !value.entity.parent || value.entity.file.isPrelude) return [];
      const { entity } = value;
      const mayHoldRouter = entity.kind === Kind.Value && depth < MAX_ALIAS_DEPTH;
      const source = mayHoldRouter
        ? routersNamedBy(resolver, entity.file, entity.definition.value, depth + 1)[0]
        : undefined;
      return [{ entity, local: "", source }];
    });
}

function writtenEnds(resolver: Resolver, file: SourceFile, ends: Ends): void {
  const { facts } = file;
  for (const reference of facts.notes.ends ?? []) {
    const [first, ...written] = facts.items(facts.arguments(reference));
    const [channel, owner, subject] = [
      facts.name(first!),
      file.entities[facts.owner(reference)]!,
      facts.target(reference),
    ];
    const provides = facts.use(reference) === Use.Provide;
    // Only a test's requests count, and of the base, only what it provided.
    if (!provides && (file.successor || (channel === ROUTE && !owner.isTestCode))) continue;
    const end: End = { file, reference, flags: facts.flags(reference), owner, channel, keys: [], routers: [] };
    const side = provides ? ends.providers : ends.consumers;
    if (ROUTING.has(channel)) {
      if (channel === MOUNT && written.length > 1) end.parent = routersNamedBy(resolver, file, written.pop()!);
      end.keys = written.map((key) => textsOf(resolver, file, key));
      end.routers = routersNamedBy(resolver, file, subject);
      side.push(end);
      continue;
    }
    end.keys = written.map((key) => keysOf(resolver, file, key));
    if (subject === UNKNOWN_EXPRESSION || !provides) side.push(end);
    else for (const entity of definitionsOf(resolver, file, subject)) side.push({ ...end, owner: entity });
  }
}

/**
 * A test's helper that requests the path that it is given makes each of its callers the requester.
 *
 *     def fetch(self, path): return self.client.get("/api" + path)
 */
function forwardedRequests(resolver: Resolver, file: SourceFile, ends: Ends): void {
  const { facts } = file;
  for (const { from: owner, to, use, reference, name } of file.edges) {
    if (!owner.isTestCode || (use !== EdgeUse.Call && use !== EdgeUse.Value)) continue;
    const list = reference === NO_REFERENCE ? 0 : facts.arguments(reference);
    const request = (method: string, paths: string[], flags = ReferenceFlag.None): void =>
      void ends.consumers.push({ file, reference, flags, owner, channel: ROUTE, keys: [[method], paths], routers: [] });
    // An unknown callee that is given a path may be such a helper.
    const first = !to && name && facts.lists[list]! > 0 ? facts.lists[list + 1]! : undefined;
    if (
      first !== undefined &&
      facts.op(first) === Op.Text &&
      facts.name(first).startsWith("/") &&
      !HTTP_VERB.test(name)
    )
      request("", textsOf(resolver, file, first), ReferenceFlag.Uncertain);
    if (!to?.has(Flag.ForwardsRequest)) continue;
    for (const { file: home, definition } of membersNamed(resolver, to, FORWARDED_REQUEST)) {
      for (const text of textsOf(resolver, home, definition.value, { file, list })) {
        const [method = ""] = text.split(" ", 1);
        request(method.includes(RUNTIME_TEXT) ? "" : method.toUpperCase(), [text.slice(method.length + 1)]);
      }
    }
  }
}

/** A call so named has been read as a request already. */
const HTTP_VERB = /^(get|post|put|patch|delete|head|options)$/i;

/** Call it once the file is linked. What the base provided counts too, or the tests of a removed route would be missed. */
export function endsOf(
  resolver: Resolver,
  file: SourceFile,
  placed: (version: SourceFile) => readonly PlacedEnd[],
): Ends {
  const ends: Ends = { providers: [], consumers: [] };
  for (const version of file.base ? [file, file.base] : [file]) {
    writtenEnds(resolver, version, ends);
    const byPlace = version.isDeleted ? [] : [...placed(version), ...pageEndsOf(version)];
    for (const { side, definition, channel, keys } of byPlace) {
      if (side === "consumes" && version.successor) continue;
      const owner = version.entities[definition]!;
      const end = {
        file: version,
        reference: NO_REFERENCE,
        flags: ReferenceFlag.Discovered,
        owner,
        channel,
        routers: [],
      };
      ends[side === "provides" ? "providers" : "consumers"].push({ ...end, keys: keys.map((key) => [key]) });
    }
  }
  if (file.role !== "source") forwardedRequests(resolver, file, ends);
  return ends;
}

const sameRouter = (a: RouterName | undefined, b: RouterName | undefined): boolean =>
  a && b ? a.entity === b.entity && a.local === b.local && sameRouter(a.source, b.source) : a === b;
const sameRouters = (a: readonly RouterName[] = [], b: readonly RouterName[] = []): boolean =>
  a.length === b.length && a.every((router, at) => sameRouter(router, b[at]));

/** Whether two lists differ only in where their ends are written. */
export const sameEnds = (a: readonly End[], b: readonly End[]): boolean =>
  a.length === b.length &&
  a.every((end, at) => {
    const other = b[at]!;
    return (
      end.file === other.file &&
      end.owner === other.owner &&
      end.channel === other.channel &&
      end.flags === other.flags &&
      end.keys.length === other.keys.length &&
      end.keys.every((key, index) => sameItems(key, other.keys[index]!)) &&
      sameRouters(end.routers, other.routers) &&
      Boolean(end.parent) === Boolean(other.parent) &&
      sameRouters(end.parent, other.parent)
    );
  });

/** The edges from one file's consumers. A consumer gets one edge to a provider, and a second only if that is surer. */
export class EdgeList {
  readonly edges: Edge[] = [];
  private readonly known = new Map<Entity, Map<Entity, Edge[]>>();

  constructor(private readonly use = EdgeUse.Consume) {}

  add(
    consumer: Pick<End, "file" | "reference" | "flags" | "owner" | "channel">,
    provider: Entity,
    isSure: boolean,
    requires?: Entity,
  ): void {
    const { file, reference, flags, owner, channel } = consumer;
    const byProvider = this.known.get(owner) ?? new Map<Entity, Edge[]>();
    this.known.set(owner, byProvider);
    const earlier = byProvider.get(provider) ?? [];
    const uncertain = !isSure || (flags & ReferenceFlag.Uncertain) !== 0;
    // Where a file's top level holds its cases, the place of each edge tells them apart.
    const keepsEach = !owner.parent && file.facts.notes.tests !== undefined;
    const says = (edge: Edge): boolean =>
      edge.requires === requires && (uncertain || !edge.uncertain) && (!keepsEach || edge.reference === reference);
    if (provider === owner || earlier.some(says)) return;
    const edge = new Edge(file, reference, owner, provider, this.use);
    edge.name = channel;
    edge.uncertain = uncertain;
    edge.requires = requires;
    edge.inWrapper = (flags & ReferenceFlag.InWrapper) !== 0;
    edge.onLoad = (flags & ReferenceFlag.OnLoad) !== 0;
    // A route declared on an interface is served by what implements it.
    if (provider.parent?.kind === Kind.Type) edge.receiver = provider.parent;
    byProvider.set(provider, [...earlier, edge]);
    this.edges.push(edge);
  }
}
