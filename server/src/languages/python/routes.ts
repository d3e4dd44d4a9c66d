// Routes and requests in Flask, FastAPI and Django. A handler defined inside a function counts as that function.
import { Kind, RUNTIME_TEXT, Use } from "../../facts/facts";
import { dotted, type Expression, member, moduleNamed, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { HTTP_METHODS, mount, pathOfUrl, request, serve, serveInline } from "../../syntax/routes";
import type { SyntaxNode } from "../../syntax/tree";
import type { Decorator } from "./decorators";
import { expression, use } from "./expressions";
import { argumentsOf, bare, dottedName, keywordArgument, lastName, literalText, type Walk } from "./walk";

const DJANGO_ROUTE = /^django\.(conf\.)?urls\.(path|re_path|url)$/;

const positional = (call: SyntaxNode): SyntaxNode[] =>
  argumentsOf(call).filter(({ type }) => type !== "keyword_argument");
const prefixOf = (call: SyntaxNode): string | undefined =>
  literalText(keywordArgument(call, "prefix") ?? keywordArgument(call, "url_prefix"));

function denoted(w: Walk, node: SyntaxNode | undefined): Expression {
  return dotted(node && dottedName(node.type === "call" ? node.children[0]! : node), (name) => w.variable(name));
}

/** The text of a string, with RUNTIME_TEXT for each part that is computed. */
function textOf(written: SyntaxNode): string {
  const node = bare(written);
  if (node.get("operator")?.type === "+") return node.namedChildren.map(textOf).join("");
  const template =
    node.get("operator")?.type === "%"
      ? node.firstNamed
      : node.type === "call" && node.children[0]!.lastNamed?.text === "format"
        ? node.children[0]!.firstNamed
        : undefined;
  if (template) return textOf(template).replaceAll(/%\(?\w*\)?[sd]|\{\w*\}/g, RUNTIME_TEXT);
  if (node.type !== "string") return RUNTIME_TEXT;
  return node.namedChildren
    .map((part) => (part.type === "interpolation" ? RUNTIME_TEXT : part.type === "string_content" ? part.text : ""))
    .join("");
}

function methodsOf(call: SyntaxNode): string[] {
  const written = keywordArgument(call, "methods");
  return written
    ? written.namedChildren.length > 0
      ? written.namedChildren.map((each) => literalText(each) ?? "")
      : [""]
    : ["get"];
}

/** Serves `handler` when the decorator is a route's; false for any other. */
export function routeDecorator(w: Walk, { node, callee, name }: Decorator, handler: Draft): boolean {
  const isRoute = HTTP_METHODS.has(name) || /^((api_)?route|websocket)$/.test(name);
  if (!isRoute || node === callee || callee.type !== "attribute" || handler.kind !== Kind.Function) return false;
  const path = literalText(positional(node)[0] ?? keywordArgument(node, "path"));
  if (path === undefined || !/^(\/|$)/.test(path)) return false;
  const methods = HTTP_METHODS.has(name) ? [name] : name === "websocket" ? [""] : methodsOf(node);
  for (const method of methods) serve(w, denoted(w, callee.children[0]), { method, path }, handler);
  w.registry = callee.children[0];
  return true;
}

function visitView(w: Walk, view: SyntaxNode): void {
  const maker = view.type === "call" ? view.children[0]! : undefined;
  if (maker?.lastNamed?.text !== "as_view" || !maker.firstNamed) {
    expression(w, view);
    return;
  }
  use(w, maker.firstNamed, Use.Value);
  for (const argument of argumentsOf(view)) expression(w, argument);
}

function djangoRoute(w: Walk, call: SyntaxNode, isPattern: boolean): boolean {
  const [written, view] = positional(call);
  if (!written || !view) return false;
  const text = literalText(written);
  const path = isPattern
    ? text?.replaceAll(/\(\?P?<?[^()]*\)|\([^()]*\)/g, "<part>").replaceAll(/^\^|\/\?|\$$|\\/g, "")
    : text;
  const patterns = w.name("urlpatterns");
  if (view.type === "call" && lastName(w.qualified(view.children[0])) === "include") {
    const included = positional(view)[0]?.type === "tuple" ? positional(view)[0]!.firstNamed : positional(view)[0];
    const module = literalText(included);
    const children = module
      ? [member(moduleNamed(module), "urlpatterns")]
      : [denoted(w, included), member(denoted(w, included), "urlpatterns")];
    for (const child of children) mount(w, patterns, path ?? "", child, written);
    return false;
  }
  serveInline(w, patterns, { method: "", path: path === undefined ? path : `/${path}` }, written, [view], () =>
    visitView(w, view),
  );
  return true;
}

function noteRequest(w: Walk, call: SyntaxNode, client: SyntaxNode, name: string): void {
  const given = positional(call);
  const hasMethodFirst = /^(request|generic|stream)$/.test(name);
  const url = given[hasMethodFirst ? 1 : 0] ?? keywordArgument(call, "url") ?? keywordArgument(call, "path");
  const text = url ? textOf(url) : "";
  const path = pathOfUrl(text);
  const isClient = /(client(\(.*\))?|\b(requests|httpx|ac))$/i.test(
    w.source.slice(Math.max(client.start, client.end - 40), client.end),
  );
  if (path === undefined && !(isClient && text.startsWith(RUNTIME_TEXT))) return;
  const method = HTTP_METHODS.has(name)
    ? name
    : (literalText(hasMethodFirst ? given[0] : keywordArgument(call, "method")) ?? "");
  request(w, UNKNOWN, { method, path }, call.children[0]!.lastNamed!);
}

/** Notes what a call does with routes. True when it has also visited the call. `name` has its import spelled out. */
export function routeCall(w: Walk, call: SyntaxNode, callee: SyntaxNode, name: string): boolean {
  if (DJANGO_ROUTE.test(name)) return djangoRoute(w, call, !name.endsWith(".path"));
  if (/(APIRouter|Blueprint)$/.test(name) && w.owner.kind === Kind.Value)
    mount(w, undefined, prefixOf(call) ?? "", w.definition(w.owner), callee);
  if (callee.type !== "attribute") return false;
  const [receiver, method] = [callee.children[0]!, callee.lastNamed!.text];
  if (HTTP_METHODS.has(method) || /^(request|generic|stream|websocket_connect)$/.test(method))
    noteRequest(w, call, receiver, method);
  if (!/^(include_router|register_blueprint|mount|add_url_rule|add_api_route)$/.test(method)) return false;
  const [first, second] = positional(call);
  const router = denoted(w, receiver);
  if (!method.startsWith("add_")) {
    mount(
      w,
      router,
      (method === "mount" ? literalText(first) : prefixOf(call)) ?? "",
      denoted(w, method === "mount" ? second : first),
      callee,
    );
    return false;
  }
  const view = keywordArgument(call, "view_func") ?? (method === "add_url_rule" ? positional(call)[2] : second);
  if (!view || !first) return false;
  const methods = view.type === "call" ? [""] : methodsOf(call);
  serveInline(
    w,
    router,
    { method: methods.length === 1 ? methods[0]! : "", path: literalText(first) },
    first,
    [view],
    () => visitView(w, view),
  );
  for (const argument of argumentsOf(call)) if (argument !== view && argument !== view.parent) expression(w, argument);
  return true;
}
