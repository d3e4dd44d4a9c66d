// URL patterns: `path("orders/<int:id>", views.order)`, `re_path` and `include`.
import { denoted, lastName, literalText, positionalArguments, type Walk } from "../../languages/python/plugin";
import { member, moduleNamed } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { visitView } from "../routing/python";
import { mount, serveInline } from "../routing/routes";

/** True when it has also visited the call. */
export function urlPattern(w: Walk, call: SyntaxNode, isPattern: boolean): boolean {
  const [written, view] = positionalArguments(call);
  if (!written || !view) return false;
  const text = literalText(written);
  const path = isPattern
    ? text?.replaceAll(/\(\?P?<?[^()]*\)|\([^()]*\)/g, "<part>").replaceAll(/^\^|\/\?|\$$|\\/g, "")
    : text;
  const patterns = w.name("urlpatterns");
  if (view.type === "call" && lastName(w.qualified(view.children[0])) === "include") {
    const included =
      positionalArguments(view)[0]?.type === "tuple"
        ? positionalArguments(view)[0]!.firstNamed
        : positionalArguments(view)[0];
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
