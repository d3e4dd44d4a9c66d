// Phoenix: routes with their scopes, the requests of tests, and the views of controllers.
import { pathOfUrl, RUNTIME_TEXT } from "../../facts/channels";
import { Use } from "../../facts/facts";
import { argumentsOf, type ElixirPlugin, optionOf, type Walk } from "../../languages/elixir/plugin";
import { member, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { HTTP_METHODS, request, serveInline } from "../routing/routes";

// prettier-ignore
const RESOURCE_ROUTES = [
  ["index", "get", ""], ["new", "get", "/new"], ["create", "post", ""], ["show", "get", "/:id"], ["edit", "get", "/:id/edit"],
  ["update", "put", "/:id"], ["update", "patch", "/:id"], ["delete", "delete", "/:id"],
] as const;

/** The text of a string or `~p` sigil, with RUNTIME_TEXT for each part that is computed. */
function textOf(node: SyntaxNode | undefined): string {
  if (node?.get("operator")?.type === "<>") return node.namedChildren.map(textOf).join("");
  if (node?.type !== "string" && node?.type !== "sigil") return RUNTIME_TEXT;
  return node.namedChildren
    .map((part) => (part.type === "interpolation" ? RUNTIME_TEXT : part.type === "quoted_content" ? part.text : ""))
    .join("");
}

/** The path and the alias of the router's scopes around the code being visited. */
interface RouterScope {
  path: string;
  alias: string;
}

const scopes = new WeakMap<Walk, RouterScope>();
const scopeOf = (w: Walk): RouterScope => scopes.get(w) ?? { path: "", alias: "" };

function inScope(w: Walk, path: string, alias: string, visit: () => void): void {
  const outer = scopeOf(w);
  scopes.set(w, { path: `${outer.path}/${path}`, alias: [outer.alias, alias].filter(Boolean).join(".") });
  visit();
  scopes.set(w, outer);
}

function route(w: Walk, call: SyntaxNode, method: string, path: string, plug: SyntaxNode, action?: string): void {
  const scope = scopeOf(w);
  const served = scope.alias ? w.typeName(`${scope.alias}.${plug.text}`) : w.moduleAt(plug.text);
  const whole = `${scope.path}/${path}`.replaceAll(/\/+/g, "/");
  w.ignore(call);
  serveInline(
    w,
    UNKNOWN,
    { method, path: whole.includes(RUNTIME_TEXT) ? undefined : whole, isDiscovered: true },
    plug,
    [],
    () => {
      w.refer(Use.Value, served, plug);
      if (action) w.refer(Use.Value, member(served, action), plug);
      w.refer(Use.Load, w.definition(w.file), plug);
    },
  );
  // Several routes may share one line, so its text counts for the router as a whole.
  w.directive(call, call.text.replaceAll(/[\s()]/g, ""));
}

/** Visits a call that a router makes; false for any other. `visitBlock` visits its `do` block. */
function routerCall(w: Walk, call: SyntaxNode, name: string, visitBlock: () => void): boolean {
  if (w.functionDepth > 0 || !w.module?.type.name.endsWith("Router")) return false;
  const given = argumentsOf(call);
  const [first, plug, action] = given;
  if (name === "scope") {
    const path = optionOf(call, "path") ?? given.find(({ type }) => type === "string");
    inScope(
      w,
      path ? textOf(path) : "",
      (optionOf(call, "alias") ?? given.find(({ type }) => type === "alias"))?.text.replace("false", "") ?? "",
      visitBlock,
    );
    return true;
  }
  if (plug?.type !== "alias") return false;
  const path = textOf(first);
  if (HTTP_METHODS.has(name))
    route(w, call, name, path, plug, action?.type === "atom" ? action.text.slice(1) : undefined);
  else if (name === "live") route(w, call, "get", path, plug);
  else if (name === "forward") route(w, call, "", `${path}/*`, plug);
  else if (name !== "resources") return false;
  else {
    const lists = (key: string, each: string): boolean | undefined => optionOf(call, key)?.text.includes(`:${each}`);
    for (const [each, method, rest] of RESOURCE_ROUTES) {
      if ((lists("only", each) ?? true) && !lists("except", each))
        route(w, call, method, path + (optionOf(call, "singleton") ? rest.replace("/:id", "") : rest), plug, each);
    }
    inScope(w, `${path}/:parent`, "", visitBlock);
  }
  return true;
}

/** `given` has the piped-in argument first. */
function noteConventions(w: Walk, at: SyntaxNode, given: readonly (SyntaxNode | undefined)[]): void {
  const [name, second] = [at.text, given[1]];
  if (!second) return;
  if (HTTP_METHODS.has(name) || name === "live") {
    const text = textOf(second);
    const path = pathOfUrl(text);
    if (path !== undefined || (text.startsWith(RUNTIME_TEXT) && /conn/.test(given[0]?.text ?? ""))) {
      request(w, UNKNOWN, { method: name === "live" ? "get" : name, path }, at);
    }
  }
  const stem = name === "render" ? /^(.*)Controller$/.exec(w.module?.type.name ?? "")?.[1] : undefined;
  for (const view of stem === undefined ? [] : ["HTML", "JSON", "View"].map((kind) => w.typeName(stem + kind))) {
    w.refer(Use.Value, view, at);
    const shown = /^[:"](\w+)/.exec(second.text)?.[1];
    for (const each of shown ? [shown, "render"] : ["render"]) w.refer(Use.Value, member(view, each), at);
  }
}

export const plugin: ElixirPlugin = (w) => ({
  macro: (node, name, visitBlock) => routerCall(w, node, name, visitBlock),
  call: (name, given) => noteConventions(w, name, given),
});
