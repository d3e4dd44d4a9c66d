// Requests from Python: `client.get("/orders")` and its kin.
import { FOLLOWS_REDIRECTS } from "../../facts/channels";
import { Kind, Op } from "../../facts/facts";
import {
  type Call,
  keywordArgument,
  literalText,
  looksLikePath,
  positionalArguments,
  type PythonPlugin,
  textIn,
  type Walk,
} from "../../languages/python/plugin";
import { consume } from "../../syntax/channels";
import { type Expression, UNKNOWN } from "../../syntax/expressions";
import { isNamedLikePath } from "../../syntax/text";
import { methodOf } from "../routing/python";
import { HTTP_METHODS, request } from "../routing/routes";

const METHOD_FIRST = /^(request|generic|stream)$/;
const CLIENT = /(client(\(.*\))?|\b(requests|httpx|ac))$/i;
/** These only build a request, or say how a stub answers one. */
const NO_CLIENT = /(factory(\(\))?|\b(rf|responses|respx|\w*mock\w*))$/i;

function noteRequest(w: Walk, { node, callee }: Call, name: string): void {
  const [client, at] = [callee.children[0]!, callee.lastNamed!];
  const receiver = w.source.slice(Math.max(client.start, client.end - 40), client.end);
  const given = positionalArguments(node);
  const url = given[METHOD_FIRST.test(name) ? 1 : 0] ?? keywordArgument(node, "url") ?? keywordArgument(node, "path");
  const isGuess = !CLIENT.test(receiver);
  if (!url || NO_CLIENT.test(receiver) || (isGuess && !looksLikePath(url))) return;
  const written = METHOD_FIRST.test(name) ? given[0] : keywordArgument(node, "method");
  const method = HTTP_METHODS.has(name) ? name : (literalText(written) ?? "");
  // A fixture may come from a plug-in, which finds the application by its own settings.
  const needsNoLoading = w.frame?.parameters.has(receiver);
  request(w, UNKNOWN, { method, path: textIn(w, url), isGuess, needsNoLoading }, at);
  const follows = keywordArgument(node, "follow") ?? keywordArgument(node, "follow_redirects");
  if (follows && follows.type !== "false") consume(w, { channel: FOLLOWS_REDIRECTS, keys: [], at });
}

/** `send = client.put if whole else client.patch`, and then `send(url)`. */
function noteRequestThroughVariable(w: Walk, { node, callee }: Call): void {
  const [url] = positionalArguments(node);
  const isMethodOfClient = (value: Expression): boolean =>
    value.op === Op.Member
      ? HTTP_METHODS.has(value.name) && CLIENT.test(value.operand?.name ?? "")
      : value.op === Op.Union
        ? value.list.some(isMethodOfClient)
        : value.op === Op.Content && isMethodOfClient(value.operand!);
  if (url && w.scope.find(callee.text)?.values.some(isMethodOfClient))
    request(w, UNKNOWN, { method: "", path: textIn(w, url), isGuess: true }, callee);
}

export const plugin: PythonPlugin = (w) => ({
  call(call) {
    const name = methodOf(call);
    if (HTTP_METHODS.has(name) || METHOD_FIRST.test(name) || name === "websocket_connect") noteRequest(w, call, name);
    else if (call.callee.type === "identifier" && w.frame) noteRequestThroughVariable(w, call);
    return undefined;
  },
  // A test class may set the `url` that the tests which it inherits request.
  assignment(draft, value) {
    const inherits = draft.parent?.kind === Kind.Type && draft.parent.supertypes.length > 0;
    if (inherits && isNamedLikePath(draft.name) && looksLikePath(value))
      w.within(draft, () => request(w, UNKNOWN, { method: "", path: textIn(w, value), isGuess: true }, draft.at));
  },
});
