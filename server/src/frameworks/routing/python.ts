// The spelling of routes that Python's frameworks share.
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
  use,
  type Walk,
} from "../../languages/python/plugin";
import { type Expression, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { HTTP_METHODS, serve, serveInline } from "./routes";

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
  const path = literalText(positionalArguments(node)[0] ?? keywordArgument(node, "path"));
  if (path === undefined || !/^(\/|$)/.test(path)) return false;
  const methods = HTTP_METHODS.has(name) ? [name] : name === "websocket" ? [""] : methodsOf(node);
  for (const method of methods) serve(w, denoted(w, callee.children[0]), { method, path }, handler);
  w.registry = callee.children[0];
  return true;
}

/** `OrderView.as_view()` hands over the class. */
export function visitView(w: Walk, view: SyntaxNode): void {
  const maker = view.type === "call" ? view.children[0]! : undefined;
  if (maker?.lastNamed?.text !== "as_view" || !maker.firstNamed) {
    expression(w, view);
    return;
  }
  use(w, maker.firstNamed, Use.Value);
  for (const argument of argumentsOf(view)) expression(w, argument);
}

/** `app.add_url_rule("/orders", view_func=orders)`, where `view` is the argument that serves. */
export function addRoute(w: Walk, { node: call, callee }: Call, view: SyntaxNode | undefined): Expression | undefined {
  const [first] = positionalArguments(call);
  if (!view || !first) return undefined;
  const router = denoted(w, callee.children[0]);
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
  return UNKNOWN;
}

/** The name of the method that a call calls on some object; "" for any other call. */
export const methodOf = ({ callee }: Call): string => (callee.type === "attribute" ? callee.lastNamed!.text : "");
