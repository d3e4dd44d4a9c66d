// Requests from TypeScript: `fetch("/orders")`, `request(app).get("/orders")`, `app.inject({ url })` and their kin,
// and the visits of a test that drives a browser.
import { pathOfUrl, RUNTIME_TEXT } from "../../facts/channels";
import {
  argumentsOf,
  denoted,
  dottedName,
  entryOf,
  literalText,
  looksLikePath,
  optionOf,
  textIn,
  type TypeScriptPlugin,
  type Walk,
} from "../../languages/typescript/plugin";
import { UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { HTTP_METHODS, request } from "../routing/routes";

const CLIENT_NAME = /(request|client|agent|supertest|axios|superagent|\bapi|\bgot|\bky)(\(.*\))?$/is;
const SENDS_TO = /^(request|supertest|agent|testClient)$/;

function noteRequest(
  w: Walk,
  object: SyntaxNode | undefined,
  method: string,
  given: SyntaxNode[],
  at: SyntaxNode,
): void {
  const [first, second] = given;
  const isVerb = HTTP_METHODS.has(method);
  if (!first || (object ? !isVerb && !/^(inject|request|fetch)$/.test(method) : !/^\$?fetch$/.test(method))) return;
  const wrapped = first.type === "new_expression" ? argumentsOf(first) : given;
  const options = first.type === "object" ? first : (wrapped[1] ?? second);
  const entry = entryOf(first, "url") ?? entryOf(first, "path");
  const url = first.type === "object" ? (entry?.get("value") ?? entry) : wrapped[0];
  const path = textIn(w, url);
  const isPath = pathOfUrl(path.name) !== undefined;
  const isClient =
    !object || !isVerb || CLIENT_NAME.test(w.source.slice(Math.max(object.start, object.end - 80), object.end));
  if (!isPath && !(path.name.startsWith(RUNTIME_TEXT) && (isClient || looksLikePath(url)))) return;
  const written = optionOf(options, "method");
  const verb = isVerb
    ? method
    : written
      ? (literalText(written) ?? "")
      : !options || options.type === "object"
        ? "GET"
        : "";
  const maker = object?.type === "call_expression" ? object.get("function") : undefined;
  const application =
    maker && SENDS_TO.test((maker.get("property") ?? maker).text)
      ? argumentsOf(object!)[0]
      : isVerb
        ? undefined
        : object;
  request(
    w,
    application && dottedName(application) ? denoted(w, application) : UNKNOWN,
    { method: verb, path, isGuess: !isPath && !isClient, isFromBrowser: w.source.includes("@playwright/") },
    at,
  );
}

/** `page.goto("/cart")`, `cy.visit("cart")`, `cy.request("POST", "/orders")`, or a check of where a click has led. */
function noteVisit(w: Walk, method: string, [first, second]: SyntaxNode[], at: SyntaxNode): void {
  // The verb may be a constant, such as `Method.POST`.
  const verb = method === "request" && second ? (literalText(first) ?? first?.get("property")?.text) : undefined;
  const hasVerb = verb !== undefined && HTTP_METHODS.has(verb.toLowerCase());
  const url = textIn(w, hasVerb ? second : first?.type === "object" ? optionOf(first, "url") : first);
  const text = url.name.replace(/^\*\*/, "");
  const path = pathOfUrl(text) ?? (/^\w|^$/.test(text) ? `/${text}` : undefined);
  const isCheck = method.endsWith("URL");
  if (path === undefined && isCheck) return;
  request(
    w,
    UNKNOWN,
    {
      method: hasVerb ? verb : method === "request" ? "" : "GET",
      path: text.startsWith(RUNTIME_TEXT) ? url : path,
      isFromBrowser: true,
    },
    at,
  );
}

export const plugin: TypeScriptPlugin = (w) => ({
  call(node, callee) {
    const name = callee.get("property") ?? callee;
    const method = name.text;
    const isVisit = /^(goto|waitForURL|toHaveURL)$/.test(method)
      ? name !== callee
      : /^(visit|request)$/.test(method) && callee.get("object")?.text === "cy";
    if (isVisit) noteVisit(w, method, argumentsOf(node), name);
    else if (HTTP_METHODS.has(method) || /^(inject|request|\$?fetch)$/.test(method))
      noteRequest(w, callee.get("object"), method, argumentsOf(node), name);
    return undefined;
  },
});
