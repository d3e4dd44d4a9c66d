// Guards, interceptors, pipes, filters and middleware: classes with one method that Nest calls around a handler.
import { Use } from "../../facts/facts";
import { namedBy, type Walk } from "../../languages/typescript/plugin";
import { consume, provide } from "../../syntax/channels";
import { member, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { defineInline, middleware } from "../routing/routes";

/** The key is the class. */
const ENHANCER = "nest enhancer";

/** The method that Nest calls on what a decorator, a method of the application or a token names. */
export function methodFor(name: string): string | undefined {
  if (/^(UseGuards|useGlobalGuards|APP_GUARD)$/.test(name)) return "canActivate";
  if (/^(UseInterceptors|useGlobalInterceptors|APP_INTERCEPTOR)$/.test(name)) return "intercept";
  if (/^(UseFilters|useGlobalFilters|APP_FILTER)$/.test(name)) return "catch";
  return /^(UsePipes|useGlobalPipes|APP_PIPE)$/.test(name) ? "transform" : undefined;
}

/** Each name in `new Limit(3)`, `app.get(Limit)` or `limit` may be the class, or an instance of it. */
function namesIn(node: SyntaxNode): SyntaxNode[] {
  return node.type === "identifier"
    ? [node]
    : [...(node.type === "member_expression" ? [node] : []), ...node.namedChildren.flatMap(namesIn)];
}

/** `owner` runs that method of the classes in `given`. It may be inherited, so this end is also the provider. */
export function enhance(w: Walk, owner: Draft, method: string, given: readonly SyntaxNode[]): void {
  for (const at of given.flatMap(namesIn)) {
    const named = namedBy(w, at);
    provide(w, { channel: `${ENHANCER} ${method}`, keys: [named], subject: member(named, method), at });
    w.using({ runsOnLoad: false }, () => consume(w, { channel: `${ENHANCER} ${method}`, keys: [named], at, owner }));
  }
}

export function enhanceEveryRequest(w: Walk, method: string, given: readonly SyntaxNode[], at: SyntaxNode): void {
  const around = defineInline(w, "(every request)", at, [], () => {
    enhance(w, w.owner, method, given);
    // Middleware may be a plain function.
    for (const each of method === "use" ? given : []) w.refer(Use.Value, namedBy(w, each), each);
  });
  middleware(w, UNKNOWN, around);
}
