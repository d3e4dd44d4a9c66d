// Routes and requests in net/http and chi, and in routers that spell theirs alike, such as Gin and Echo.
import { pathOfUrl, RUNTIME_TEXT } from "../../facts/channels";
import { expression, type GoPlugin, textIn, type Walk } from "../../languages/go/plugin";
import { type Expression, member, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { HTTP_METHODS, mount, request, serveInline } from "../routing/routes";

const ROUTE_CALL =
  /^(Handle(Func)?|Method(Func)?|Route|Mount|NewRequest(WithContext)?|PostForm|Get|Post|Put|Patch|Delete|Head|Options|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;
const SERVES = /"github\.com\/(go-chi\/chi|gin-gonic\/gin|labstack\/echo)[/"]/;

/** The prefix of the `Route` closures around the code being visited. */
const prefixes = new WeakMap<Walk, string>();

/** The text of a string, with RUNTIME_TEXT for each part that is computed. */
function textOf(node: SyntaxNode | undefined): string {
  if (node?.type.endsWith("string_literal")) return node.text.slice(1, -1);
  if (node?.get("operator")?.type === "+") return node.namedChildren.map(textOf).join("");
  const isFormatted = node?.get("function")?.text === "fmt.Sprintf";
  return isFormatted ? textOf(node!.get("arguments")?.firstNamed).replaceAll(/%\w/g, RUNTIME_TEXT) : RUNTIME_TEXT;
}

const methodOf = (node: SyntaxNode | undefined): string =>
  /^"(\w+)"$|^http\.Method(\w+)$/
    .exec(node?.text ?? "")
    ?.slice(1)
    .join("") ?? "";

/** A router in a field or behind a call is known by the function that uses or builds it. */
function routerOf(w: Walk, node: SyntaxNode | undefined): Expression {
  const callee = node?.get("function");
  if (callee?.get("field")?.text === "With") return routerOf(w, callee.get("operand"));
  if (node?.type === "identifier") return w.name(node.text);
  if (callee?.type === "identifier") return w.name(callee.text);
  const operand = callee?.get("operand");
  if (operand?.type === "composite_literal" || operand?.type === "identifier") {
    return member(w.name((operand.get("type") ?? operand).text), callee!.get("field")!.text);
  }
  return w.definition(w.owner);
}

function noteRequest(w: Walk, receiver: string, name: string, given: SyntaxNode[], at: SyntaxNode): void {
  const isBuilt = name.startsWith("NewRequest");
  const [method, url] = isBuilt ? given.slice(name === "NewRequest" ? 0 : 1) : [undefined, given[0]];
  const isClient = /^http(test)?$|[cC]lient(\(\))?$/.test(receiver);
  const text = textOf(url);
  if (!url || !isClient || (pathOfUrl(text) === undefined && !text.startsWith(RUNTIME_TEXT))) return;
  request(w, UNKNOWN, { method: isBuilt ? methodOf(method) : name.replace("Form", ""), path: textIn(w, url) }, at);
}

/** Visits the arguments of a call that registers routes, and returns their values; undefined for any other call. */
function routeArguments(w: Walk, callee: SyntaxNode | undefined, given: SyntaxNode[]): Expression[] | undefined {
  const [receiver, at] = [callee?.get("operand"), callee?.get("field")];
  if (!receiver || !at || !ROUTE_CALL.test(at.text)) return undefined;
  const name = at.text;
  const isVerb = HTTP_METHODS.has(name.toLowerCase());
  const [written, ...code] = name.startsWith("Method") ? given.slice(1) : given;
  const [, inPattern = "", path] = /^(?:([A-Z]+) +)?[\w.]*(\/[^]*)$/.exec(textOf(written)) ?? [];
  const isRequest =
    /^(NewRequest|PostForm)/.test(name) ||
    (isVerb && (code.length === 0 || /^http$|[cC]lient(\(\))?$/.test(receiver.text)));
  if (isRequest) noteRequest(w, receiver.text, name, given, at);
  if (isRequest || path === undefined || code.length === 0 || (!name.startsWith("Handle") && !SERVES.test(w.source)))
    return undefined;

  const [router, outer] = [routerOf(w, receiver), prefixes.get(w) ?? ""];
  if (name === "Mount" || (name === "Route" && code[0]!.type !== "func_literal")) {
    mount(w, router, outer + path, code[0]!.type === "identifier" ? w.name(code[0]!.text) : routerOf(w, code[0]), at);
    return undefined;
  }
  if (name === "Route") {
    prefixes.set(w, outer + path);
    const values = given.map((argument) => expression(w, argument));
    prefixes.set(w, outer);
    return values;
  }
  // In net/http, a pattern that ends with a slash serves everything below it.
  const pattern = path.includes(RUNTIME_TEXT)
    ? undefined
    : outer + path + (name.startsWith("Handle") && path.endsWith("/") ? "*" : "");
  const method = isVerb ? name : name.startsWith("Method") ? methodOf(given[0]) : inPattern;
  for (const argument of given) if (!code.includes(argument)) expression(w, argument);
  serveInline(w, router, { method, path: pattern }, at, code, () => code.forEach((node) => expression(w, node)));
  return given.map(() => UNKNOWN);
}

export const plugin: GoPlugin = (w) => ({ arguments: (callee, given) => routeArguments(w, callee, given) });
