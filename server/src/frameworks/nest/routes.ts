// The routes of controllers, and the prefixes that modules and the application put before them.
import { RUNTIME_TEXT } from "../../facts/channels";
import { type Decorator, namedBy, optionOf, textIn, type Walk } from "../../languages/typescript/plugin";
import { type Expression, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { textOf } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";
import { mount, serve, serveUnder } from "../routing/routes";

export const ROUTE_DECORATOR = /^(Get|Post|Put|Patch|Delete|Head|Options|Search|All|Sse)$/;

function pathsOf(w: Walk, { given: [first] }: Decorator): (string | Expression)[] {
  const written = first?.type === "object" ? optionOf(first, "path") : first;
  if (!written) return [""];
  return (written.type === "array" ? written.namedChildren : [written]).map((each) => textIn(w, each));
}

/** With no `controller`, the class is the base of controllers whose prefixes are not known. */
export function serveMethod(w: Walk, handler: Draft, route: Decorator, controller: Decorator | undefined): void {
  const method = route.name === "All" ? "" : route.name === "Sse" ? "GET" : route.name;
  for (const prefix of controller ? pathsOf(w, controller) : [textOf(["/", UNKNOWN])]) {
    for (const path of pathsOf(w, route))
      serve(w, w.definition(handler.parent!), { method, path: textOf([prefix, "/", path]) }, handler);
  }
}

export function mountControllers(w: Walk, module: Draft, { given: [options] }: Decorator): void {
  for (const controller of optionOf(options, "controllers")?.namedChildren ?? [])
    mount(w, w.definition(module), "", namedBy(w, controller), controller);
}

/** An entry of `RouterModule.register`: `{ path: "admin", module: AdminModule, children: [UsersModule] }`. */
export function mountModules(w: Walk, entry: SyntaxNode): void {
  const pathOf = (object: SyntaxNode | undefined): Expression[] => {
    const path = optionOf(object, "path");
    return path ? [...pathOf(object!.parent?.parent?.parent), textOf(["/", textIn(w, path)])] : [];
  };
  const children = optionOf(entry, "children")?.namedChildren.filter(({ type }) => type === "identifier") ?? [];
  for (const module of [optionOf(entry, "module") ?? [], children].flat())
    if (optionOf(entry, "path")) mount(w, UNKNOWN, textOf(pathOf(entry)), namedBy(w, module), module);
}

export function notePrefix(w: Walk, method: string, [first]: SyntaxNode[], at: SyntaxNode): void {
  if (method === "setGlobalPrefix") serveUnder(w, textIn(w, first), at);
  if (method === "enableVersioning") serveUnder(w, `v${RUNTIME_TEXT}`, at);
}
