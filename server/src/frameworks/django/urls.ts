// URL patterns: `path("orders/<int:id>", views.order)`, `re_path`, `include`, and the routers of REST framework.
import { RUNTIME_TEXT } from "../../facts/channels";
import {
  argumentsOf,
  type Call,
  denoted,
  expression,
  keywordArgument,
  lastName,
  literalText,
  positionalArguments,
  type Walk,
} from "../../languages/python/plugin";
import { consume } from "../../syntax/channels";
import { type Expression, member, moduleNamed, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { pathIn, visitView } from "../routing/python";
import { mount, serveInline } from "../routing/routes";
import { ADMIN, CONVERTER } from "./channels";

/** A regular expression, in the spelling of `path`. */
function asPath(pattern: string): string {
  const path = pattern.replaceAll(/\((?:[^()]|\([^()]*\))*\)\??/g, (group) =>
    /\.[*+]/.test(group) ? "<path:rest>" : "<part>",
  );
  return path.replaceAll(/^\^|\/\?|\$$|\\/g, "");
}

/** The routers behind `include("shop.urls")`, `include(router.urls)` or `api.urls`. */
function includedBy(w: Walk, written: SyntaxNode | undefined): Expression[] {
  const node = written?.type === "tuple" ? written.firstNamed : written;
  const module = literalText(node);
  if (module) return [member(moduleNamed(module), "urlpatterns")];
  const value = denoted(w, node?.get("attribute")?.text === "urls" ? node.children[0] : node);
  return [value, denoted(w, node), member(denoted(w, node), "urlpatterns")];
}

/** The prefixes of the `path(…, include([…]))` calls around a pattern that is written inside them. */
function inlinePrefixOf(w: Walk, call: SyntaxNode): string {
  for (let outer = call.parent; outer; outer = outer.parent) {
    if (outer.type === "call" && /\.(path|re_path|url)$/.test(w.qualified(outer.children[0])))
      return `${inlinePrefixOf(w, outer)}/${asPath(literalText(positionalArguments(outer)[0]) ?? "")}`;
  }
  return "";
}

/** `<slug:name>` runs the converter `slug`. */
function useConverters(w: Walk, pattern: SyntaxNode): void {
  for (const name of pattern.text.match(/(?<=<)\w+(?=:)/g) ?? [])
    consume(w, { channel: CONVERTER, keys: [name], at: pattern });
}

export function urlPattern(w: Walk, { node, name }: Call): Expression | undefined {
  const [written, view = keywordArgument(node, "view")] = positionalArguments(node);
  if (!written || !view) return undefined;
  const text = pathIn(w, written);
  const own = typeof text !== "string" ? text : name.endsWith(".path") ? text : asPath(text);
  const path = typeof own === "string" ? `${inlinePrefixOf(w, node)}/${own}` : own;
  // A list that is not `urlpatterns` is included somewhere under its own name.
  const patterns =
    w.owner.name === "" || w.owner.name === "urlpatterns" || w.functionDepth > 0
      ? w.name("urlpatterns")
      : w.name(w.owner.name);
  if (view.text.endsWith("site.urls")) {
    const route = {
      method: "",
      path: `${typeof path === "string" ? path : "/admin/"}*`,
      name: RUNTIME_TEXT,
      isDiscovered: true,
    };
    serveInline(w, patterns, route, written, [view], () => consume(w, { channel: ADMIN, keys: [""], at: view }));
    return UNKNOWN;
  }
  const isIncluded = view.type === "call" && lastName(w.qualified(view.children[0])) === "include";
  if (isIncluded || view.get("attribute")?.text === "urls") {
    useConverters(w, written);
    for (const child of includedBy(w, isIncluded ? positionalArguments(view)[0] : view))
      mount(w, patterns, path, child, written);
    return undefined;
  }
  const code = argumentsOf(node).filter((each) => each !== written);
  const route = { method: "", path, name: literalText(keywordArgument(node, "name")), isDiscovered: true };
  serveInline(w, patterns, route, written, code, () => {
    for (const each of code)
      if (each === view) visitView(w, view);
      else expression(w, each);
    useConverters(w, written);
  });
  return UNKNOWN;
}

/** `router.register("orders", OrderViewSet)` serves everything below that prefix, under names such as `order-list`. */
export function viewSet(w: Walk, { node, callee }: Call): Expression | undefined {
  const [written, view, third] = positionalArguments(node);
  const prefix = literalText(written);
  if (prefix === undefined || !view) return undefined;
  const name = `${literalText(third ?? keywordArgument(node, "basename")) ?? RUNTIME_TEXT}-${RUNTIME_TEXT}`;
  const route = { method: "", path: `/${asPath(prefix)}/*`, name, isDiscovered: true };
  serveInline(w, denoted(w, callee.children[0]), route, written!, [view], () => visitView(w, view));
  return UNKNOWN;
}
