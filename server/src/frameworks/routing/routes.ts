// How a framework reports web routes, and the requests that tests send to them. graph/channels/ joins the two.
// A router is the expression that names it. An empty method means any, and an undefined path one that cannot be read.
import { MOUNT, ROUTE, RUNTIME_TEXT, UNREADABLE_PATH } from "../../facts/channels";
import { Entry, Flag, Kind } from "../../facts/facts";
import { consume, provide, textKey } from "../../syntax/channels";
import { type Expression, named } from "../../syntax/expressions";
import type { Draft, FactsBuilder, Range } from "../../syntax/facts-builder";
import { localOf } from "../../syntax/tables";
import type { SyntaxNode } from "../../syntax/tree";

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

const describe = ({ method, path }: Endpoint): Expression[] => [
  textKey(method.toUpperCase()),
  textKey(path ?? UNREADABLE_PATH),
];

/** `handler` serves the endpoint. Report no other use of it: a route replaces its registration. */
export function serve(builder: FactsBuilder, router: Expression, endpoint: Endpoint, handler: Draft): void {
  handler.entry |= Entry.Request;
  const subject = identityOf(builder, router);
  provide(builder, { channel: ROUTE, subject, keys: describe(endpoint), at: handler.at, owner: handler });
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
  const keys = [textKey(prefix), ...(parent ? [identityOf(builder, parent)] : [])];
  provide(builder, { channel: MOUNT, subject: identityOf(builder, child), keys, at });
}

/** `application` may be UNKNOWN. Only a request in test code has any effect. */
export function request(builder: FactsBuilder, application: Expression, endpoint: Endpoint, at: Range): void {
  consume(builder, { channel: ROUTE, subject: application, keys: describe(endpoint), at });
}

/** The path in a URL, or undefined when the text is none. A computed start is taken for the server's address. */
export function pathOfUrl(url: string): string | undefined {
  const path = url.replace(/^https?:\/\/[^/]*$/, "/").replace(/^https?:\/\/[^/]*/, "");
  const rest = path.startsWith(RUNTIME_TEXT) ? path.slice(1) : path;
  return rest.startsWith("/") ? rest.replace(/[?#].*/s, "") : undefined;
}
