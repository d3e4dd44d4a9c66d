// ASP.NET Core: the program that a test starts, what it registers, controllers, and requests through HttpClient.
// A type argument such as the `Till` of `AddScoped<ITill, Till>()` counts as made without any help from here.
import { RUNTIME_TEXT } from "../../facts/channels";
import { Flag, Kind, Use } from "../../facts/facts";
import type { CSharpPlugin, Walk } from "../../languages/csharp/plugin";
import { consume, provide } from "../../syntax/channels";
import { ifHas, member, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { request, serve } from "../routing/routes";

const PROGRAM = "asp.net program";
const BUILDS_HOST = /^Create(Slim|Default|Application)?Builder$/;
const STARTS_PROGRAM = /\bWebApplicationFactory</;
const REQUEST = /^(Get|Post|Put|Patch|Delete)(String|Stream|ByteArray|FromJson|AsJson)?Async$/;
const ROUTE = /\b(?:Http(Get|Post|Put|Patch|Delete|Head|Options)|Route)\b(?:\(\s*"([^"]*)")?/g;

function routesOn(node: SyntaxNode | undefined): { method: string; path: string | undefined }[] {
  const attributes = node?.children.filter(({ type }) => type === "attribute_list") ?? [];
  return attributes.flatMap(({ text }) => [...text.matchAll(ROUTE)].map(([, method = "", path]) => ({ method, path })));
}

/** ASP.NET Core matches paths in any letter case, so both sides are lowered. */
function serveAction(w: Walk, node: SyntaxNode, draft: Draft): void {
  const controller = draft.parent!.name.replace(/Controller$/, "");
  const isPublic = /\bpublic\b/.test(w.source.slice(node.start, draft.at.start));
  if (controller === draft.parent!.name || !isPublic || draft.flags & (Flag.Constructor | Flag.Static | Flag.Override))
    return;
  const [own, prefixes] = [routesOn(node), routesOn(node.parent?.parent).map(({ path }) => path ?? "")];
  const paths = own.flatMap(({ path }) => path ?? []);
  const methods = own.flatMap(({ method }) => method || []);
  // With no attribute that says where, a base class's or a conventional route serves it, which cannot be read.
  for (const prefix of prefixes.length > 0 ? prefixes : [paths.length > 0 ? "" : RUNTIME_TEXT + RUNTIME_TEXT]) {
    for (const path of paths.length > 0 ? paths : [""]) {
      const whole = /^~?\//.test(path) ? path.replace("~", "") : `${prefix}/${path}`;
      const filled = whole.replaceAll("[controller]", controller).replaceAll("[action]", draft.name).toLowerCase();
      for (const method of methods.length > 0 ? methods : [""])
        serve(w, UNKNOWN, { method, path: filled, isDiscovered: true }, draft);
    }
  }
  draft.flags &= ~Flag.Implicit;
  for (const data of [...draft.parameters, draft.value]) w.refer(Use.Bind, data, draft.at);
}

function noteRequest(w: Walk, node: SyntaxNode, name: SyntaxNode): void {
  const method = REQUEST.exec(name.text)?.[1];
  const url = node.get("arguments")?.firstNamed?.text;
  if (!method || !url || !/client\b/i.test(node.get("function")!.text)) return;
  const [, written, rest] = /^\$?"([^"]*)"(.*)$/s.exec(url) ?? [];
  const path = written
    ?.replace(/^(?!https?:|\/|\{)/, "/")
    .replaceAll(/\{[^}]*\}/g, RUNTIME_TEXT)
    .toLowerCase();
  request(w, UNKNOWN, { method, path: path && path + (rest ? RUNTIME_TEXT : "") }, name);
}

export const plugin: CSharpPlugin = (w) => ({
  declaration(node, draft) {
    if (draft.kind === Kind.Function) serveAction(w, node, draft);
    else if (STARTS_PROGRAM.test(node.text)) consume(w, { channel: PROGRAM, keys: [""], at: draft.at });
  },
  call(node, name, types) {
    if (BUILDS_HOST.test(name.text)) provide(w, { channel: PROGRAM, keys: [""], at: name });
    // These call `Invoke` and `Configure` by name.
    if (/^Use(Middleware|Startup)$/.test(name.text))
      for (const type of types)
        for (const method of ["Invoke", "InvokeAsync", "Configure", "ConfigureServices"])
          w.refer(Use.Value, ifHas(type, method, member(type, method)), name);
    noteRequest(w, node, name);
  },
});
