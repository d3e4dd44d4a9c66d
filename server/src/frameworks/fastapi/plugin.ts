// FastAPI: routes and routers.
import { Kind } from "../../facts/facts";
import {
  denoted,
  keywordArgument,
  literalText,
  positionalArguments,
  type PythonPlugin,
} from "../../languages/python/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import { addRoute, methodOf, routeDecorator } from "../routing/python";
import { mount } from "../routing/routes";

const prefixOf = (call: SyntaxNode): string => literalText(keywordArgument(call, "prefix")) ?? "";

export const plugin: PythonPlugin = (w) => ({
  decorator: (decorator, handler) => routeDecorator(w, decorator, handler),
  call(call) {
    const { node, callee, name } = call;
    if (name.endsWith("APIRouter") && w.owner.kind === Kind.Value)
      mount(w, undefined, prefixOf(node), w.definition(w.owner), callee);
    const method = methodOf(call);
    if (!/^(include_router|add_api_route|mount)$/.test(method)) return undefined;
    const given = positionalArguments(node);
    if (method === "add_api_route") return addRoute(w, call, given[1]);
    const [prefix, child] = method === "mount" ? [literalText(given[0]) ?? "", given[1]] : [prefixOf(node), given[0]];
    mount(w, denoted(w, callee.children[0]), prefix, denoted(w, child), callee);
    return undefined;
  },
});
