// Requests through MockMvc, WebTestClient, RestClient, TestRestTemplate and REST Assured.
import { type Call, type JvmPlugin, type JvmWalk, looksLikePath, textIn } from "../../languages/jvm/plugin";
import { UNKNOWN } from "../../syntax/expressions";
import { isNamedLikePath } from "../../syntax/text";
import { HTTP_METHODS, request } from "../routing/routes";

const CLIENT = /(RequestBuilders|RequestEntity|[tT]emplate|[mM]ockMvc|\b(given|when)\(\))$/;

function noteRequest(w: JvmWalk, { name, at, receiver, written: [url, second] }: Call): void {
  const verb = /^(\w+)For(Entity|Object|Location)$/.exec(name)?.[1] ?? name;
  if (url === undefined || (!HTTP_METHODS.has(verb) && !/^(uri|exchange|multipart)$/.test(name))) return;
  // Collections have `get` and `put` too, so an unreadable path counts only where the call is plainly a request.
  const isPlain =
    !HTTP_METHODS.has(name) ||
    (receiver === undefined ? w.source.includes("MockMvcRequestBuilders") : CLIENT.test(receiver));
  // `exchange(RequestEntity.get("/vets").build())` has said it already.
  if ((!isPlain && !looksLikePath(url) && !isNamedLikePath(url)) || url.startsWith("RequestEntity.")) return;
  const written =
    name === "uri"
      ? /(\w+)\(\)\s*$/.exec(receiver ?? "")?.[1]
      : name === "exchange"
        ? second?.split(".").at(-1)?.toLowerCase()
        : verb;
  request(
    w,
    UNKNOWN,
    { method: written && HTTP_METHODS.has(written) ? written : "", path: textIn(w, url), isGuess: !isPlain },
    at,
  );
}

export const plugin: JvmPlugin = (w) => ({ call: (call) => noteRequest(w, call) });
