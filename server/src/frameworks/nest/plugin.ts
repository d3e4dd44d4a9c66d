// The routes of controllers.
import {
  argumentsOf,
  literalText,
  optionOf,
  type TypeScriptPlugin,
  type Walk,
} from "../../languages/typescript/plugin";
import { UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { type Endpoint, serve } from "../routing/routes";

const NEST_DECORATOR = /^(Get|Post|Put|Patch|Delete|Head|Options|All)$/;

function decoratorCall(decorator: SyntaxNode): [name: string, path: string | undefined] {
  const call = decorator.firstNamed;
  const [first] = call ? argumentsOf(call) : [];
  const written = first?.type === "object" ? optionOf(first, "path") : first;
  return [call?.get("function")?.text ?? "", written ? literalText(written) : ""];
}

/** Serves a method of a NestJS controller. False when it is none. */
function controllerMethod(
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

export const plugin: TypeScriptPlugin = (w) => ({
  member: (draft, decorators, classDecorators) => controllerMethod(w, draft, decorators, classDecorators),
});
