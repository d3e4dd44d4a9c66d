// Routes in Spring controllers, and requests through MockMvc, WebTestClient, TestRestTemplate and REST Assured.
import { RUNTIME_TEXT } from "../../facts/facts";
import { UNKNOWN } from "../../syntax/expressions";
import type { Draft, FactsBuilder } from "../../syntax/facts-builder";
import { HTTP_METHODS, pathOfUrl, request, serve } from "../../syntax/routes";
import type { SyntaxNode } from "../../syntax/tree";

const MAPPING = /^(Get|Post|Put|Patch|Delete|Request)Mapping$/;

const nameOf = (annotation: SyntaxNode): string => annotation.get("name")?.text.split(".").at(-1) ?? "";
const mappingOf = (declaration: SyntaxNode | undefined): SyntaxNode | undefined =>
  declaration?.find("modifiers")?.namedChildren.find((annotation) => MAPPING.test(nameOf(annotation)));

function valuesOf(annotation: SyntaxNode | undefined, ...keys: string[]): SyntaxNode[] {
  const given = annotation?.get("arguments")?.namedChildren ?? [];
  const found = given.find((each) => keys.includes(each.get("key")?.text ?? "value"));
  const value = found?.get("value") ?? found;
  return value?.type === "element_value_array_initializer" ? value.namedChildren : value ? [value] : [];
}

/** The text of a string, with RUNTIME_TEXT for each part that is computed. */
function textOf(node: SyntaxNode): string {
  if (node.get("operator")?.type === "+") return node.namedChildren.map(textOf).join("");
  return node.type === "string_literal" ? node.text.slice(1, -1) : RUNTIME_TEXT;
}

function pathsOf(mapping: SyntaxNode | undefined): string[] {
  const paths = valuesOf(mapping, "value", "path").map(textOf);
  return paths.length > 0 ? paths : [""];
}

/** Serves a controller's method under its class's paths. False when it has no mapping. */
export function mappedMethod(w: FactsBuilder, node: SyntaxNode, handler: Draft): boolean {
  const mapping = mappingOf(node);
  if (!mapping) return false;
  const verb = nameOf(mapping).replace(/(Request)?Mapping$/, "");
  const listed = valuesOf(mapping, "method").map(({ text }) => text.split(".").at(-1)!);
  for (const method of listed.length > 0 ? listed : [verb]) {
    for (const path of pathsOf(mappingOf(node.parent?.parent)).flatMap((prefix) =>
      pathsOf(mapping).map((own) => `${prefix}/${own}`),
    )) {
      serve(w, UNKNOWN, { method, path: path.includes(RUNTIME_TEXT) ? undefined : path }, handler);
    }
  }
  return true;
}

export function noteRequest(w: FactsBuilder, call: SyntaxNode, name: SyntaxNode): void {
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
