// Requests through MockMvc, WebTestClient, TestRestTemplate and REST Assured.
import { pathOfUrl, RUNTIME_TEXT } from "../../facts/channels";
import { type JvmPlugin, type JvmWalk, textOf } from "../../languages/jvm/plugin";
import { UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { HTTP_METHODS, request } from "../routing/routes";

function noteRequest(w: JvmWalk, call: SyntaxNode, name: SyntaxNode): void {
  const called = name.text;
  const verb = /^(\w+)For(Entity|Object|Location)$/.exec(called)?.[1] ?? called;
  if (!HTTP_METHODS.has(verb) && !/^(uri|exchange|multipart)$/.test(called)) return;
  const [object, [url, second] = []] = [call.get("object"), call.get("arguments")?.namedChildren];
  const text = url ? textOf(url).replaceAll(/\{\w*\}/g, RUNTIME_TEXT) : "";
  const path = pathOfUrl(text);
  // Collections have `get` and `put` too, so an unreadable path counts only where the call is plainly a request.
  const isRequest =
    !HTTP_METHODS.has(called) ||
    call.parent?.parent?.get("name")?.text === "perform" ||
    /RequestBuilders$|[tT]emplate$|^(given|when)\(/.test(object?.text ?? "") ||
    (!object && w.source.includes("MockMvcRequestBuilders"));
  if (path === undefined && !(isRequest && text.startsWith(RUNTIME_TEXT))) return;
  const method =
    called === "uri"
      ? object?.get("name")?.text
      : called === "exchange"
        ? second?.text.split(".").at(-1)?.toLowerCase()
        : verb;
  request(w, UNKNOWN, { method: method && HTTP_METHODS.has(method) ? method : "", path }, name);
}

export const plugin: JvmPlugin = (w) => ({ call: (node, name) => noteRequest(w, node, name) });
