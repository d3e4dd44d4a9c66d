// How a framework reports web routes, and the requests that tests send to them. graph/channels/ joins the two.
// A router is the expression that names it. An empty method means any, and an undefined path one that cannot be read.
import {
  BASE_PATH,
  FORWARDED_REQUEST,
  FRAMEWORK_IN_USE,
  FROM_A_BROWSER,
  IF_READABLE,
  MIDDLEWARE,
  MOUNT,
  ROUTE,
  RUNTIME_TEXT,
} from "../../facts/channels";
import { Entry, Flag, Kind, ReferenceFlag } from "../../facts/facts";
import { consume, provide } from "../../syntax/channels";
import { type Expression, named, UNKNOWN } from "../../syntax/expressions";
import type { Draft, FactsBuilder, Range } from "../../syntax/facts-builder";
import { localOf } from "../../syntax/tables";
import { dependsOnArgument, textOf } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";

export const HTTP_METHODS: ReadonlySet<string> = new Set(["get", "post", "put", "patch", "delete", "head", "options"]);

export interface Endpoint {
  method: string;
  /** In the framework's own spelling; RUNTIME_TEXT stands for each part that is computed. See syntax/text.ts. */
  path: string | Expression | undefined;
}

export interface RouteSpec extends Endpoint {
  /** What `reverse` and its kin call it. */
  name?: string;
  /** Given where only its spelling says that it is a route: it is one if some file reports this with `usesFramework`. */
  framework?: string;
  /** The framework finds it by itself, so a test can request it without loading its file. */
  isDiscovered?: boolean;
}

/** A router in a local variable is known by that name and the definition around it. */
function identityOf(builder: FactsBuilder, router: Expression): Expression {
  const local = localOf(router);
  return local && !local.alias ? named(router.name, builder.definition(builder.owner)) : router;
}

const pathKey = (path: Endpoint["path"] = RUNTIME_TEXT): Expression =>
  typeof path === "string"
    ? textOf(path.split(RUNTIME_TEXT).flatMap((part, at) => (at > 0 ? [UNKNOWN, part] : [part])))
    : path;

/** `handler` serves the endpoint. Report no other use of it: a route replaces its registration. */
export function serve(builder: FactsBuilder, router: Expression, route: RouteSpec, handler: Draft): void {
  handler.entry |= Entry.Request;
  const subject = identityOf(builder, router);
  const keys = [route.method.toUpperCase(), pathKey(route.path), route.name ?? "", route.framework ?? ""];
  const flags = route.isDiscovered ? ReferenceFlag.Discovered : ReferenceFlag.None;
  builder.notes.servesRoutes = true;
  provide(builder, { channel: ROUTE, subject, keys, at: handler.at, owner: handler, flags });
}

/** A route that is given closures or the names of functions. `visit` reports their code, which only a request runs. */
export function serveInline(
  builder: FactsBuilder,
  router: Expression,
  endpoint: RouteSpec,
  at: Range,
  code: readonly SyntaxNode[],
  visit: () => void,
): void {
  const name = `${endpoint.method.toUpperCase() || "ANY"} ${typeof endpoint.path === "string" ? endpoint.path : "(computed path)"}`;
  serve(builder, router, endpoint, defineInline(builder, name, at, code, visit));
}

/** Code with no name of its own that a framework runs later. The calls that make it, as in `use(cors())`, run now. */
export function defineInline(
  builder: FactsBuilder,
  name: string,
  at: Range,
  code: readonly SyntaxNode[],
  visit: () => void,
): Draft {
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
  const { registrar, owner, functionDepth, runsOnLoad } = builder;
  builder.registrar = { owner, functionDepth: functionDepth + 1, onLoad: runsOnLoad };
  builder.within(handler, visit);
  builder.registrar = registrar;
  return handler;
}

/** `child` serves under `prefix` of `parent`. With no parent, the prefix is the child's own. */
export function mount(
  builder: FactsBuilder,
  parent: Expression | undefined,
  prefix: string | Expression,
  child: Expression,
  at: Range,
): void {
  builder.notes.servesRoutes = true;
  const keys = [pathKey(prefix), ...(parent ? [identityOf(builder, parent)] : [])];
  provide(builder, { channel: MOUNT, subject: identityOf(builder, child), keys, at });
}

/** `handler` runs for every request through `router`, or with UNKNOWN, for every request. */
export function middleware(
  builder: FactsBuilder,
  router: Expression,
  handler: Draft,
  flags = ReferenceFlag.None,
): void {
  provide(builder, {
    channel: MIDDLEWARE,
    subject: identityOf(builder, router),
    keys: [],
    at: handler.at,
    owner: handler,
    flags,
  });
}

/** The application serves all its routes under this path too. */
export function serveUnder(builder: FactsBuilder, path: string | Expression, at: Range): void {
  provide(builder, { channel: BASE_PATH, keys: [pathKey(path)], at });
}

/** Says that the file imports a framework. See `RouteSpec.framework`. */
export function usesFramework(builder: FactsBuilder, framework: string): void {
  provide(builder, { channel: FRAMEWORK_IN_USE, keys: [framework], at: builder.file.at, owner: builder.file });
}

export interface RequestSpec extends Endpoint {
  /** The call is a request only if its path turns out to be one: `api.get(self.url)` may as well read a table. */
  isGuess?: boolean;
  /** Something else starts the application for this client, so the test need not load the handler. */
  needsNoLoading?: boolean;
  /** See `FROM_A_BROWSER`. It needs no loading either. */
  isFromBrowser?: boolean;
}

/** `application` may be UNKNOWN. Only a request in test code has any effect. */
export function request(builder: FactsBuilder, application: Expression, spec: RequestSpec, at: Range): void {
  const [method, path] = [spec.method.toUpperCase(), pathKey(spec.path)];
  const { owner } = builder;
  const flags = spec.needsNoLoading || spec.isFromBrowser ? ReferenceFlag.Discovered : ReferenceFlag.None;
  const keys = [method, path, spec.isGuess ? IF_READABLE : spec.isFromBrowser ? FROM_A_BROWSER : ""];
  if (!isForwarded(path) || spec.isGuess || owner.kind !== Kind.Function)
    return consume(builder, { channel: ROUTE, subject: application, keys, at, flags });
  owner.flags |= Flag.ForwardsRequest;
  const value = textOf([`${method} `, path]);
  builder.define({ name: FORWARDED_REQUEST, kind: Kind.Alias, at, parent: owner, value, hoisted: true });
}

/** Whether the function's callers decide the path: `"/api" + path`, but not `f"/orders/{number}"`. */
function isForwarded(path: Expression): boolean {
  return dependsOnArgument(path) && !/\w\/$/.test(path.name.split(RUNTIME_TEXT)[0]!);
}
