// Routes in Express, and in Fastify, Hono and Koa, which spell theirs alike.
import { Use } from "../../facts/facts";
import {
  argumentsOf,
  bare,
  denoted,
  entryOf,
  expression,
  isFunction,
  literalText,
  looksLikePath,
  optionOf,
  textIn,
  type TypeScriptPlugin,
  uncast,
  use,
  type Walk,
} from "../../languages/typescript/plugin";
import {
  call as resultOf,
  expected,
  type Expression,
  member,
  moduleNamed,
  spread,
  UNKNOWN,
} from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { defineInline, HTTP_METHODS, middleware, mount, serveInline, usesFramework } from "../routing/routes";

const FRAMEWORK =
  /["'](express|fastify|fastify-plugin|hono(\/[\w-]+)?|@hono\/[\w-]+|koa|@?koa[/-]router|express-promise-router|restify|polka|elysia|@tinyhttp\/app)["']/;
const MAKES_ROUTER =
  /^(await\s+)?(new\s+)?(require\(["']express["']\)|express|[Ff]astify|\w*Hono|(\w+\.)?\w*Router)(\.Router)?\s*[(<]/;
/** Names that mean a router even where it comes from a parameter or another file. */
const ROUTER_NAME = /^(app|fastify|\w*[rR]outer)$/;
const SERVER_NAME = /^(server|instance|api|\w*[rR]outes|\w+App)$/;

/** What the walk over one file has seen so far. */
interface Known {
  /** Variables that were given a new router. */
  routers: Set<string>;
  importsFramework: boolean;
}

/** The start of a chain such as `router.get(…).post(…)`, with the path of any `.route("/a")` in it. */
function chainStart(node: SyntaxNode): { start: SyntaxNode; path: SyntaxNode | undefined } {
  const callee = node.type === "call_expression" ? node.get("function") : undefined;
  const object = callee?.get("object");
  const method = callee?.get("property")?.text ?? "";
  if (!object || !(HTTP_METHODS.has(method) || /^(all|use|route|basePath)$/.test(method)))
    return { start: node, path: undefined };
  const inner = chainStart(bare(object));
  return method === "route" && argumentsOf(node).length === 1
    ? { start: inner.start, path: argumentsOf(node)[0] }
    : inner;
}

function routerOf(w: Walk, known: Known, start: SyntaxNode): Expression | undefined {
  if (start.type === "new_expression") return MAKES_ROUTER.test(start.text) ? w.definition(w.owner) : undefined;
  const name = (start.get("property") ?? start).text;
  if (start.type !== "identifier" && start.type !== "member_expression") return undefined;
  const isRouter =
    known.routers.has(name) || ROUTER_NAME.test(name) || (SERVER_NAME.test(name) && known.importsFramework);
  return !isRouter
    ? undefined
    : start.get("object")?.type === "this" && w.enclosingClass
      ? w.definition(w.enclosingClass.type)
      : denoted(w, start);
}

/** Notes a variable that is given a new router, and that router's own prefix. */
function noteRouter(w: Walk, known: Known, name: SyntaxNode, value: SyntaxNode): void {
  if (!value.type.endsWith("_expression") || !MAKES_ROUTER.test(w.source.slice(value.start, value.start + 40))) return;
  known.routers.add(name.text);
  const prefix = /\.basePath\(["']([^"']*)|^new Router\(\{\s*prefix:\s*["']([^"']*)/.exec(value.text);
  if (prefix) mount(w, undefined, prefix[1] ?? prefix[2]!, w.name(name.text), name);
}

const mountedValue = (w: Walk, node: SyntaxNode): Expression => {
  const inner = uncast(node);
  const callee = inner.type === "call_expression" ? inner.get("function") : undefined;
  const specifier = callee && /^(require|import)$/.test(callee.text) ? literalText(argumentsOf(inner)[0]) : undefined;
  if (specifier !== undefined) return member(moduleNamed(specifier), "default");
  // Koa mounts `router.routes()`.
  return denoted(w, callee?.get("property")?.text === "routes" ? callee.get("object") : (callee ?? inner));
};

/** `use(PREFIX, router)`, but not `use(routes, errors)`. */
const isPathFirst = ([first, second]: SyntaxNode[]): boolean =>
  literalText(first) !== undefined ||
  (second !== undefined && looksLikePath(first) && !/route[rs]|\)$/i.test(first!.text.split(".").at(-1)!));

const AROUND_REQUESTS = /^(use|param|onError|notFound|setErrorHandler|setNotFoundHandler|addHook)$/;
const REQUEST_HOOK = /^(pre[A-Z]\w+|on(Request\w*|Send|Response|Error|Timeout))$/;

/** What looks like a router may be the repository's own, whose types then say what the handlers receive. */
function visitHandlers(w: Walk, invoked: Expression, given: readonly SyntaxNode[], code: readonly SyntaxNode[]): void {
  for (const node of code) expression(w, node, expected(invoked, given.indexOf(node)));
}

function invocation(w: Walk, callee: SyntaxNode, given: readonly SyntaxNode[]): Expression {
  return resultOf(
    use(w, callee, Use.Call, [spread(UNKNOWN)]),
    given.map(() => UNKNOWN),
  );
}

/** Visits a call that adds middleware, which runs for requests and not at start-up; undefined for any other call. */
function middlewareCall(w: Walk, known: Known, call: SyntaxNode, callee: SyntaxNode): Expression | undefined {
  const [object, property] = [callee.get("object"), callee.get("property")];
  if (!known.importsFramework || !object || !property || !AROUND_REQUESTS.test(property.text)) return undefined;
  const given = argumentsOf(call);
  const { start } = chainStart(bare(object));
  const router = routerOf(w, known, start);
  const code = given.slice(isPathFirst(given) ? 1 : 0);
  if (!router || code.length === 0) return undefined;
  if (property.text === "addHook" && !REQUEST_HOOK.test(literalText(given[0]) ?? "")) return undefined;
  const invoked = invocation(w, callee, given);
  if (code.length < given.length) expression(w, given[0]!);
  const handler = defineInline(w, "(middleware)", property, code, () => visitHandlers(w, invoked, given, code));
  // A router may be mounted on the application in a way that cannot be read.
  middleware(w, /router$/i.test(start.text) ? router : UNKNOWN, handler);
  return invoked;
}

function noteMounts(w: Walk, router: Expression, method: string, given: SyntaxNode[], at: SyntaxNode): void {
  const written = method === "register" ? optionOf(given[1], "prefix") : given[0];
  const isPrefix = method === "register" ? written !== undefined : isPathFirst(given);
  const prefix = isPrefix ? textIn(w, written) : undefined;
  for (const child of method === "register" ? given.slice(0, 1) : given.slice(isPrefix ? 1 : 0)) {
    const value = mountedValue(w, child);
    if (value !== UNKNOWN) mount(w, router, prefix ?? "", value, at);
  }
}

/** Visits a call that registers a route; undefined for any other call, which is left to the caller. */
function routeCall(w: Walk, known: Known, call: SyntaxNode, callee: SyntaxNode): Expression | undefined {
  const object = callee.get("object");
  const property = callee.get("property");
  const method = property?.text ?? callee.text;
  const isVerb = HTTP_METHODS.has(method) || method === "all";
  if (!isVerb && !/^(use|route|register)$/.test(method)) return undefined;
  const given = argumentsOf(call);
  const chain = object && chainStart(bare(object));
  const router = chain && routerOf(w, known, chain.start);
  const options = method === "route" && given[0]?.type === "object" ? given[0] : undefined;
  const code = options ? [options] : given.slice(chain?.path ? 0 : 1);
  const last = code.at(-1);
  const hasHandler =
    last &&
    (last.type === "object"
      ? entryOf(last, "handler")
      : !/^(string|number|template_string|true|false)$/.test(last.type));
  if (!router || !property || !(isVerb || options) || !hasHandler) {
    if (router && property && /^(use|route|register)$/.test(method)) noteMounts(w, router, method, given, property);
    return undefined;
  }
  const written = options ? (optionOf(options, "url") ?? optionOf(options, "path")) : (chain.path ?? given[0]);
  const path = literalText(written);
  const isNamed = looksLikePath(written) && known.importsFramework;
  if (
    path === undefined
      ? !isNamed && !code.some(isFunction) && !known.routers.has(chain.start.text)
      : !/^([/*:]|$)/.test(path)
  )
    return undefined;
  const verb = options ? (literalText(optionOf(options, "method")) ?? "") : method === "all" ? "" : method;
  const invoked = invocation(w, callee, given);
  if (!options && !chain.path && written) expression(w, written);
  serveInline(w, router, { method: verb, path: path ?? textIn(w, written), framework: "express" }, property, code, () =>
    visitHandlers(w, invoked, given, code),
  );
  return invoked;
}

export const plugin: TypeScriptPlugin = (w) => {
  const known: Known = { routers: new Set(), importsFramework: FRAMEWORK.test(w.source) };
  if (known.importsFramework) usesFramework(w, "express");
  return {
    call: (node, callee) => routeCall(w, known, node, callee) ?? middlewareCall(w, known, node, callee),
    variable: (name, value) => noteRouter(w, known, name, value),
  };
};
