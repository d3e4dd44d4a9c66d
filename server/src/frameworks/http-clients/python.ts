// Requests from Python: `client.get("/orders")` and its kin.
import { RUNTIME_TEXT } from "../../facts/channels";
import {
  bare,
  keywordArgument,
  literalText,
  positionalArguments,
  type PythonPlugin,
  type Walk,
} from "../../languages/python/plugin";
import { UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { methodOf } from "../routing/python";
import { HTTP_METHODS, pathOfUrl, request } from "../routing/routes";

/** The text of a string, with RUNTIME_TEXT for each part that is computed. */
function textOf(written: SyntaxNode): string {
  const node = bare(written);
  if (node.get("operator")?.type === "+") return node.namedChildren.map(textOf).join("");
  const template =
    node.get("operator")?.type === "%"
      ? node.firstNamed
      : node.type === "call" && node.children[0]!.lastNamed?.text === "format"
        ? node.children[0]!.firstNamed
        : undefined;
  if (template) return textOf(template).replaceAll(/%\(?\w*\)?[sd]|\{\w*\}/g, RUNTIME_TEXT);
  if (node.type !== "string") return RUNTIME_TEXT;
  return node.namedChildren
    .map((part) => (part.type === "interpolation" ? RUNTIME_TEXT : part.type === "string_content" ? part.text : ""))
    .join("");
}

function noteRequest(w: Walk, call: SyntaxNode, client: SyntaxNode, name: string): void {
  const given = positionalArguments(call);
  const hasMethodFirst = /^(request|generic|stream)$/.test(name);
  const url = given[hasMethodFirst ? 1 : 0] ?? keywordArgument(call, "url") ?? keywordArgument(call, "path");
  const text = url ? textOf(url) : "";
  const path = pathOfUrl(text);
  const isClient = /(client(\(.*\))?|\b(requests|httpx|ac))$/i.test(
    w.source.slice(Math.max(client.start, client.end - 40), client.end),
  );
  if (path === undefined && !(isClient && text.startsWith(RUNTIME_TEXT))) return;
  const method = HTTP_METHODS.has(name)
    ? name
    : (literalText(hasMethodFirst ? given[0] : keywordArgument(call, "method")) ?? "");
  request(w, UNKNOWN, { method, path }, call.children[0]!.lastNamed!);
}

export const plugin: PythonPlugin = (w) => ({
  call(call) {
    const method = methodOf(call);
    if (HTTP_METHODS.has(method) || /^(request|generic|stream|websocket_connect)$/.test(method))
      noteRequest(w, call.node, call.callee.children[0]!, method);
    return undefined;
  },
});
