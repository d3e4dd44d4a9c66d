// Flask, and the frameworks that copy it: routes, blueprints, the hooks around a request, and Jinja's functions.
import { TEMPLATE_FUNCTION } from "../../facts/channels";
import { Kind } from "../../facts/facts";
import {
  type Call,
  type Decorator,
  denoted,
  keywordArgument,
  literalText,
  positionalArguments,
  type PythonPlugin,
  textIn,
  type Walk,
} from "../../languages/python/plugin";
import { provide } from "../../syntax/channels";
import type { Expression } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import {
  addRoute,
  DECORATED_ROUTES,
  methodOf,
  middlewareDecorator,
  noteRedirect,
  pathIn,
  pathOfRouteNamed,
  routeDecorator,
} from "../routing/python";
import { mount, usesFramework } from "../routing/routes";

const IMPORTS = /^\s*(from|import) (flask|quart|sanic|bottle|aiohttp|apiflask|chalice)/m;
const AROUND_REQUEST =
  /^((before|after|teardown)_(app_)?request|teardown_appcontext|(app_)?(errorhandler|context_processor|url_defaults|url_value_preprocessor))$/;
const FOR_LOGIN = /^((user|request)_loader|unauthorized_handler)$/;
const FOR_TEMPLATES = /^(app_)?template_(filter|global|test)$/;

function explain(w: Walk, decorator: Decorator, draft: Draft): boolean {
  const { node, callee } = decorator;
  const method = methodOf(decorator);
  if (AROUND_REQUEST.test(method)) return middlewareDecorator(w, decorator, draft, method.includes("app_"));
  if (FOR_LOGIN.test(method)) return middlewareDecorator(w, decorator, draft, true);
  if (!FOR_TEMPLATES.test(method)) return routeDecorator(w, decorator, draft);
  const name = literalText(positionalArguments(node)[0] ?? keywordArgument(node, "name")) ?? draft.name;
  provide(w, { channel: TEMPLATE_FUNCTION, keys: [name], at: callee, owner: draft });
  w.registry = callee.children[0];
  return true;
}

function visitCall(w: Walk, call: Call): Expression | undefined {
  const { node, callee, name } = call;
  const method = methodOf(call);
  const prefix = (): string | Expression => pathIn(w, keywordArgument(node, "url_prefix"));
  if (name.endsWith("Blueprint") && w.owner.kind === Kind.Value)
    mount(w, undefined, prefix(), w.definition(w.owner), callee);
  if (name !== "flask.redirect" && !/^(register_blueprint|add_url_rule|add_resource)$/.test(method)) return undefined;
  const [first, second, third] = positionalArguments(node);
  if (method === "add_url_rule") return addRoute(w, call, first, keywordArgument(node, "view_func") ?? third);
  // Flask-RESTful's.
  if (method === "add_resource")
    return literalText(second)?.startsWith("/") ? addRoute(w, call, second, first) : undefined;
  if (method === "register_blueprint") mount(w, denoted(w, callee.children[0]), prefix(), denoted(w, first), callee);
  else if (first) noteRedirect(w, call, textIn(w, first));
  return undefined;
}

export const plugin: PythonPlugin = (w) => {
  if (IMPORTS.test(w.source)) usesFramework(w, DECORATED_ROUTES);
  return {
    decorator: (decorator, draft) => explain(w, decorator, draft),
    call: (call) => visitCall(w, call),
    text({ node, name }) {
      const endpoint = name === "flask.url_for" ? positionalArguments(node)[0] : undefined;
      return endpoint && pathOfRouteNamed(w, endpoint);
    },
  };
};
