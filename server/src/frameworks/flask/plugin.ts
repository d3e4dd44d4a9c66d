// Flask: routes and blueprints.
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

const prefixOf = (call: SyntaxNode): string => literalText(keywordArgument(call, "url_prefix")) ?? "";

export const plugin: PythonPlugin = (w) => ({
  decorator: (decorator, handler) => routeDecorator(w, decorator, handler),
  call(call) {
    const { node, callee, name } = call;
    if (name.endsWith("Blueprint") && w.owner.kind === Kind.Value)
      mount(w, undefined, prefixOf(node), w.definition(w.owner), callee);
    const method = methodOf(call);
    if (!/^(register_blueprint|add_url_rule)$/.test(method)) return undefined;
    const given = positionalArguments(node);
    if (method === "add_url_rule") return addRoute(w, call, keywordArgument(node, "view_func") ?? given[2]);
    mount(w, denoted(w, callee.children[0]), prefixOf(node), denoted(w, given[0]), callee);
    return undefined;
  },
});
