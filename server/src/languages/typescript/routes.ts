// Routes and requests in Express, Fastify, Hono, Koa, NestJS and Next.js route files.
import { RUNTIME_TEXT, Use } from "../../facts/facts";
import { type Expression, member, moduleNamed, NOTHING, spread, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { type Endpoint, HTTP_METHODS, mount, pathOfUrl, request, serve, serveInline } from "../../syntax/routes";
import type { SyntaxNode } from "../../syntax/tree";
import { expression, use } from "./expressions";
import { denoted } from "./narrowing";
import { bare, dottedName, isFunction, keyName, literalText, uncast, type Walk } from "./walk";

const FRAMEWORK = /["'](express|fastify|fastify-plugin|hono|@hono\/[\w-]+|@?koa[/-]router|express-promise-router)["']/;
const MAKES_ROUTER =
  /^(await\s+)?(new\s+)?(require\(["']express["']\)|express|[Ff]astify|\w*Hono|(\w+\.)?\w*Router)(\.Router)?\s*[(<]/;
/** Names that mean a router even where it comes from a parameter or another file. */
const ROUTER_NAME = /^(app|fastify|\w*[rR]outer)$/;
const SERVER_NAME = /^(server|instance|api|\w*[rR]outes|\w+App)$/;
const CLIENT_NAME = /(request|client|agent|supertest|axios|superagent|\bapi|\bgot|\bky)(\(.*\))?$/is;
const SENDS_TO = /^(request|supertest|agent|testClient)$/;
const NEST_DECORATOR = /^(Get|Post|Put|Patch|Delete|Head|Options|All)$/;

const argumentsOf = (call: SyntaxNode): SyntaxNode[] => call.get("arguments")?.namedChildren ?? [];
const entryOf = (object: SyntaxNode | undefined, key: string): SyntaxNode | undefined =>
  object?.type === "object"
    ? object.namedChildren.find((entry) => keyName(entry.get("key") ?? entry.get("name") ?? entry) === key)
    : undefined;
const optionOf = (object: SyntaxNode | undefined, key: string): SyntaxNode | undefined =>
  entryOf(object, key)?.get("value");

/** The text of a string, with RUNTIME_TEXT for each part that is computed. */
function textOf(written: SyntaxNode | undefined): string {
  const node = written && bare(written);
  if (node?.type === "binary_expression" && node.get("operator")?.type === "+")
    return textOf(node.get("left")) + textOf(node.get("right"));
  if (node?.type !== "template_string") return literalText(node) ?? RUNTIME_TEXT;
  let text = "";
  let from = node.start + 1;
  for (const part of node.children.filter(({ type }) => type === "template_substitution")) {
    text += node.source.slice(from, part.start) + RUNTIME_TEXT;
    from = part.end;
  }
  return text + node.source.slice(from, node.end - 1);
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

function routerOf(w: Walk, start: SyntaxNode): Expression | undefined {
  if (start.type === "new_expression") return MAKES_ROUTER.test(start.text) ? w.definition(w.owner) : undefined;
  const name = (start.get("property") ?? start).text;
  if (start.type !== "identifier" && start.type !== "member_expression") return undefined;
  const isRouter =
    w.routers.has(name) ||
    ROUTER_NAME.test(name) ||
    (SERVER_NAME.test(name) && (w.usesWebFramework ??= FRAMEWORK.test(w.source)));
  return !isRouter
    ? undefined
    : start.get("object")?.type === "this" && w.enclosingClass
      ? w.definition(w.enclosingClass.type)
      : denoted(w, start);
}

/** Notes a variable that is given a new router, and that router's own prefix. Call it once the variable is declared. */
export function noteRouter(w: Walk, name: SyntaxNode, value: SyntaxNode): void {
  if (!value.type.endsWith("_expression") || !MAKES_ROUTER.test(w.source.slice(value.start, value.start + 40))) return;
  w.routers.add(name.text);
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

function noteMounts(w: Walk, router: Expression, method: string, given: SyntaxNode[], at: SyntaxNode): void {
  const written = method === "register" ? optionOf(given[1], "prefix") : given[0];
  const prefix = literalText(written);
  for (const child of method === "register" ? given.slice(0, 1) : given.slice(prefix === undefined ? 0 : 1)) {
    const value = mountedValue(w, child);
    if (value !== UNKNOWN) mount(w, router, prefix ?? "", value, at);
  }
}

/** Visits a call that registers a route; false for any other call, which is left to the caller. */
export function routeCall(w: Walk, call: SyntaxNode, callee: SyntaxNode): boolean {
  const object = callee.get("object");
  const property = callee.get("property");
  const method = property?.text ?? callee.text;
  const isVerb = HTTP_METHODS.has(method) || method === "all";
  if (!isVerb && !/^(use|route|register|inject|request|fetch)$/.test(method)) return false;
  const given = argumentsOf(call);
  const chain = object && chainStart(bare(object));
  const router = chain && routerOf(w, chain.start);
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
    else noteRequest(w, object, method, given, property ?? callee);
    return false;
  }
  const written = options ? (optionOf(options, "url") ?? optionOf(options, "path")) : (chain.path ?? given[0]);
  const path = literalText(written);
  if (path === undefined ? !code.some(isFunction) && !w.routers.has(chain.start.text) : !/^([/*:]|$)/.test(path))
    return false;
  const verb = options ? (literalText(optionOf(options, "method")) ?? "") : method === "all" ? "" : method;
  use(w, callee, Use.Call, [spread(UNKNOWN)]);
  if (!options && !chain.path && written) expression(w, written);
  serveInline(w, router, { method: verb, path }, property, code, () => code.forEach((node) => expression(w, node)));
  return true;
}

function noteRequest(
  w: Walk,
  object: SyntaxNode | undefined,
  method: string,
  given: SyntaxNode[],
  at: SyntaxNode,
): void {
  const [first, second] = given;
  const isVerb = HTTP_METHODS.has(method);
  if (!first || (object ? !isVerb && !/^(inject|request|fetch)$/.test(method) : method !== "fetch")) return;
  const wrapped = first.type === "new_expression" ? argumentsOf(first) : given;
  const options = first.type === "object" ? first : (wrapped[1] ?? second);
  const text = textOf(first.type === "object" ? (optionOf(first, "url") ?? optionOf(first, "path")) : wrapped[0]);
  const path = pathOfUrl(text);
  const isClient =
    !object || !isVerb || CLIENT_NAME.test(w.source.slice(Math.max(object.start, object.end - 80), object.end));
  if (path === undefined && !(isClient && text.startsWith(RUNTIME_TEXT))) return;
  const written = optionOf(options, "method");
  const verb = isVerb
    ? method
    : written
      ? (literalText(written) ?? "")
      : !options || options.type === "object"
        ? "GET"
        : "";
  const maker = object?.type === "call_expression" ? object.get("function") : undefined;
  const application =
    maker && SENDS_TO.test((maker.get("property") ?? maker).text)
      ? argumentsOf(object!)[0]
      : isVerb
        ? undefined
        : object;
  request(w, application && dottedName(application) ? denoted(w, application) : UNKNOWN, { method: verb, path }, at);
}

function decoratorCall(decorator: SyntaxNode): [name: string, path: string | undefined] {
  const call = decorator.firstNamed;
  const [first] = call ? argumentsOf(call) : [];
  const written = first?.type === "object" ? optionOf(first, "path") : first;
  return [call?.get("function")?.text ?? "", written ? literalText(written) : ""];
}

/** Serves a method of a NestJS controller. False when it is none. */
export function controllerMethod(
  w: Walk,
  method: Draft,
  decorators: readonly SyntaxNode[],
  classDecorators: readonly SyntaxNode[],
): boolean {
  const controller = classDecorators.map(decoratorCall).find(([name]) => name === "Controller");
  const routes = controller
    ? decorators
        .filter(({ type }) => type === "decorator")
        .map(decoratorCall)
        .filter(([name]) => NEST_DECORATOR.test(name))
    : [];
  for (const [name, path] of routes) {
    const endpoint: Endpoint = {
      method: name === "All" ? "" : name,
      path: path === undefined || controller![1] === undefined ? undefined : `${controller![1]}/${path}`,
    };
    serve(w, UNKNOWN, endpoint, method);
  }
  return routes.length > 0;
}

/** An export named after an HTTP method serves the place of its file, if that is a route file. */
export function fileRoute(w: Walk, exported: Draft): void {
  if (/^[A-Z]+$/.test(exported.name) && HTTP_METHODS.has(exported.name.toLowerCase()))
    serve(w, NOTHING, { method: exported.name, path: "" }, exported);
}
