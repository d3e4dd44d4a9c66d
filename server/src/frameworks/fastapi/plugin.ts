// FastAPI and Starlette: routes, routers, middleware and dependencies.
import { FOLLOWS_REDIRECTS } from "../../facts/channels";
import { Entry, Kind, Use } from "../../facts/facts";
import {
  type Call,
  denoted,
  expression,
  keywordArgument,
  positionalArguments,
  type PythonPlugin,
  textIn,
  use,
  type Walk,
} from "../../languages/python/plugin";
import { consume } from "../../syntax/channels";
import { type Expression, UNKNOWN } from "../../syntax/expressions";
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

const IMPORTS = /^\s*(from|import) (fastapi|starlette|ninja)\b/m;
const DEPENDENCY = /^fastapi(\.\w+)?\.(Depends|Security)$/;

/**
 * A dependency runs for a request to the handler that asks for it, not when its file loads.
 *
 *     CurrentUser = Annotated[User, Depends(current_user)]
 *     def me(user: CurrentUser): ...
 */
function visitDependency(w: Walk, { node }: Call): Expression {
  const { owner } = w;
  if (owner.kind === Kind.Value && !owner.parent?.parent) owner.entry |= Entry.Mention;
  const parameter = node.parent?.type === "typed_default_parameter" ? node.parent : undefined;
  // With no argument, the dependency is the parameter's class.
  const dependency = positionalArguments(node)[0] ?? keywordArgument(node, "dependency") ?? parameter?.get("type");
  const isRouters = node.parent?.parent?.get("name")?.text === "dependencies" && owner.kind !== Kind.Function;
  const visit = (): unknown =>
    dependency && (dependency.type === "type" ? use(w, dependency, Use.Value) : expression(w, dependency));
  w.using({ runsOnLoad: w.runsOnLoad && isRouters }, visit);
  return UNKNOWN;
}

function visitCall(w: Walk, call: Call): Expression | undefined {
  const { node, callee, name } = call;
  if (DEPENDENCY.test(name)) return visitDependency(w, call);
  const method = methodOf(call);
  const prefix = (): string | Expression => pathIn(w, keywordArgument(node, "prefix"));
  if (name.endsWith("Router") && w.owner.kind === Kind.Value)
    mount(w, undefined, prefix(), w.definition(w.owner), callee);
  if (name.endsWith(".testclient.TestClient")) consume(w, { channel: FOLLOWS_REDIRECTS, keys: [], at: callee });
  if (!name.endsWith(".RedirectResponse") && !/^(include_router|mount|add_router|add_(api_)?route)$/.test(method))
    return undefined;
  const [first = keywordArgument(node, "url") ?? keywordArgument(node, "router"), second] = positionalArguments(node);
  if (/^add_(api_)?route$/.test(method))
    return method === "add_route" && !IMPORTS.test(w.source)
      ? undefined
      : addRoute(w, call, first, second ?? keywordArgument(node, "endpoint"));
  const router = denoted(w, callee.children[0]);
  if (method === "include_router") mount(w, router, prefix(), denoted(w, first), callee);
  else if (method === "mount" || method === "add_router")
    mount(w, router, pathIn(w, first), denoted(w, second), callee);
  else if (first) noteRedirect(w, call, textIn(w, first));
  return undefined;
}

export const plugin: PythonPlugin = (w) => {
  if (IMPORTS.test(w.source)) usesFramework(w, DECORATED_ROUTES);
  return {
    decorator: (decorator, draft) =>
      /^(middleware|exception_handler)$/.test(methodOf(decorator))
        ? middlewareDecorator(w, decorator, draft)
        : routeDecorator(w, decorator, draft),
    call: (call) => visitCall(w, call),
    text(call) {
      const name = methodOf(call) === "url_path_for" ? positionalArguments(call.node)[0] : undefined;
      return name && pathOfRouteNamed(w, name);
    },
  };
};
