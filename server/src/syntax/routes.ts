// How an extractor reports web routes, and the requests that tests send to them. graph/routes.ts joins the two.
// A router is the expression that names it. An empty method means any, and an undefined path one that cannot be read.
import { Flag, Kind, RUNTIME_TEXT, UNREADABLE_PATH, Use } from "../facts/facts";
import { type Expression, named, UNKNOWN } from "./expressions";
import type { Draft, FactsBuilder, Range } from "./facts-builder";
import { localOf } from "./tables";
import type { SyntaxNode } from "./tree";

export const HTTP_METHODS: ReadonlySet<string> = new Set(["get", "post", "put", "patch", "delete", "head", "options"]);

export interface Endpoint {
  method: string;
  /** In the framework's own spelling. In a request, RUNTIME_TEXT stands for each part that is computed. */
  path: string | undefined;
}

/** A router in a local variable is known by that name and the definition around it. */
function identityOf(builder: FactsBuilder, router: Expression): Expression {
  const local = localOf(router);
  return local && !local.alias ? named(router.name, builder.definition(builder.owner)) : router;
}

function report(builder: FactsBuilder, use: Use, router: Expression, at: Range, given: Expression[]): void {
  builder.notes.hasRoutes = true;
  builder.refer(use, router, at, given);
}

const describe = ({ method, path }: Endpoint): Expression[] => [
  named(method.toUpperCase(), UNKNOWN),
  named(path ?? UNREADABLE_PATH, UNKNOWN),
];

/** `handler` serves the endpoint. Report no other use of it: a route replaces its registration. */
export function serve(builder: FactsBuilder, router: Expression, endpoint: Endpoint, handler: Draft): void {
  const identity = identityOf(builder, router);
  const { owner } = builder;
  builder.owner = handler;
  handler.flags |= Flag.Handler;
  report(builder, Use.Route, identity, handler.at, describe(endpoint));
  builder.owner = owner;
}

/** A route that is given closures or the names of functions. `visit` reports their code, which only a request runs. */
export function serveInline(
  builder: FactsBuilder,
  router: Expression,
  endpoint: Endpoint,
  at: Range,
  code: readonly SyntaxNode[],
  visit: () => void,
): void {
  const name = `${endpoint.method.toUpperCase() || "ANY"} ${endpoint.path ?? "(computed path)"}`;
  const extent = { start: at.start, end: code.at(-1)?.end ?? at.end };
  const handler = builder.define({
    name,
    kind: Kind.Function,
    at,
    flags: Flag.OutwardOnly | Flag.Unnamed,
    parent: builder.file,
    hoisted: true,
  });
  handler.extent = extent;
  for (const node of code) builder.charge(node, handler, "body");
  serve(builder, router, endpoint, handler);
  const { registrar, owner, functionDepth, runsOnLoad } = builder;
  builder.registrar = { owner, functionDepth: functionDepth + 1, onLoad: runsOnLoad };
  builder.within(handler, visit);
  builder.registrar = registrar;
}

/** `child` serves under `prefix` of `parent`. With no parent, the prefix is the child's own. */
export function mount(
  builder: FactsBuilder,
  parent: Expression | undefined,
  prefix: string,
  child: Expression,
  at: Range,
): void {
  const given = [named(prefix, UNKNOWN), ...(parent ? [identityOf(builder, parent)] : [])];
  report(builder, Use.Mount, identityOf(builder, child), at, given);
}

/** `application` may be UNKNOWN. Only a request in test code has any effect. */
export function request(builder: FactsBuilder, application: Expression, endpoint: Endpoint, at: Range): void {
  report(builder, Use.Request, application, at, describe(endpoint));
}

/** The path in a URL, or undefined when the text is none. A computed start is taken for the server's address. */
export function pathOfUrl(url: string): string | undefined {
  const path = url.replace(/^https?:\/\/[^/]*$/, "/").replace(/^https?:\/\/[^/]*/, "");
  const rest = path.startsWith(RUNTIME_TEXT) ? path.slice(1) : path;
  return rest.startsWith("/") ? rest.replace(/[?#].*/s, "") : undefined;
}
