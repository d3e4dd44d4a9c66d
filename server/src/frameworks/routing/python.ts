// The spelling of routes that Python's frameworks share.
import { REDIRECT, ROUTE_NAME } from "../../facts/channels";
import { Kind, Use } from "../../facts/facts";
import {
  argumentsOf,
  type Call,
  type Decorator,
  denoted,
  expression,
  keywordArgument,
  literalText,
  positionalArguments,
  textIn,
  use,
  type Walk,
} from "../../languages/python/plugin";
import { consume } from "../../syntax/channels";
import { type Expression, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { textOf } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";
import { HTTP_METHODS, middleware, serve, serveInline } from "./routes";

/** What Flask, FastAPI and their kin report with `usesFramework`, since `@app.get("/")` is spelled alike in all. */
export const DECORATED_ROUTES = "decorated routes";

/** The name of the method that a call or decorator calls on some object; "" for any other. */
export const methodOf = ({ callee }: Call): string => (callee.type === "attribute" ? callee.lastNamed!.text : "");

/** A literal stays one, so that it can name the route. */
export const pathIn = (w: Walk, node: SyntaxNode | undefined): string | Expression =>
  node ? (literalText(node) ?? textIn(w, node)) : "";

/** The path of the route that is so named. */
export const pathOfRouteNamed = (w: Walk, name: SyntaxNode): Expression =>
  textOf([ROUTE_NAME, textIn(w, name), ROUTE_NAME]);

export function noteRedirect(w: Walk, { callee }: Call, target: Expression): void {
  consume(w, { channel: REDIRECT, keys: [target], at: callee });
}

function methodsOf(call: SyntaxNode): string[] {
  const written = keywordArgument(call, "methods");
  if (!written) return ["get"];
  return written.namedChildren.length > 0 ? written.namedChildren.map((each) => literalText(each) ?? "") : [""];
}

const nameGiven = (call: SyntaxNode): string | undefined =>
  literalText(keywordArgument(call, "name") ?? keywordArgument(call, "endpoint"));

/** Serves `handler` when the decorator is a route's; false for any other. */
export function routeDecorator(w: Walk, { node, callee, name }: Decorator, handler: Draft): boolean {
  const isRoute = HTTP_METHODS.has(name) || /^((api_)?route|websocket)$/.test(name);
  const written = positionalArguments(node)[0] ?? keywordArgument(node, "path");
  if (!isRoute || !written || callee.type !== "attribute" || w.qualified(callee).includes("mock.")) return false;
  const path = pathIn(w, written);
  if (typeof path === "string" && !/^(\/|$)/.test(path)) return false;
  const methods = HTTP_METHODS.has(name)
    ? [name]
    : name === "websocket" || handler.kind === Kind.Type
      ? [""]
      : methodsOf(node);
  const route = { path, name: nameGiven(node) ?? handler.name, framework: DECORATED_ROUTES };
  for (const method of methods) serve(w, denoted(w, callee.children[0]), { ...route, method }, handler);
  w.registry = callee.children[0];
  return true;
}

/** `@app.before_request`: `handler` runs for the requests through that object, or with `isGlobal`, for all. */
export function middlewareDecorator(w: Walk, { callee }: Decorator, handler: Draft, isGlobal = false): true {
  middleware(w, isGlobal ? UNKNOWN : denoted(w, callee.children[0]), handler);
  w.registry = callee.children[0];
  return true;
}

/** `OrderView.as_view()` hands over the class. */
export function visitView(w: Walk, view: SyntaxNode): void {
  const maker = view.type === "call" ? view.children[0]! : undefined;
  if (maker?.lastNamed?.text !== "as_view" || !maker.firstNamed) return void expression(w, view);
  use(w, maker.firstNamed, Use.Value);
  for (const argument of argumentsOf(view)) expression(w, argument);
}

/** `app.add_url_rule("/orders", view_func=orders)`, where `view` is the argument that serves. */
export function addRoute(
  w: Walk,
  { node, callee }: Call,
  path: SyntaxNode | undefined,
  view: SyntaxNode | undefined,
): Expression | undefined {
  if (!view || !path) return undefined;
  const methods = view.type === "call" || /^[A-Z]/.test(view.text) ? [""] : methodsOf(node);
  const name =
    nameGiven(node) ??
    literalText(positionalArguments(view)[0] ?? positionalArguments(node)[1]) ??
    (view.lastNamed ?? view).text;
  const route = { method: methods.length === 1 ? methods[0]! : "", path: pathIn(w, path), name };
  serveInline(w, denoted(w, callee.children[0]), route, path, [view], () => visitView(w, view));
  for (const argument of argumentsOf(node)) if (argument !== view && argument !== view.parent) expression(w, argument);
  return UNKNOWN;
}
