// Channels join code that no call joins: one definition provides a key, and another consumes it. Frameworks write
// these facts, and graph/channels/ joins them. Each is a reference whose first argument names the channel.
// On any channel that is not named here, a key is a text or a definition, and equal keys match.
import { Use } from "./facts";

/**
 * The keys are a method and a path; a route may add its name, and the framework that must be in use for it to be one.
 * The subject is a router, or for a request, the application that it is sent to.
 */
export const ROUTE = "route";
/** The subject is a router. The keys are the prefix that it is served under and, if it has one, its parent. */
export const MOUNT = "mount";
/** The key is a prefix that an application puts before all its routes. */
export const BASE_PATH = "base path";
/** The provider runs for every request through the router that is the subject, or with none, for every request. */
export const MIDDLEWARE = "middleware";
/** Provided by place: a browser that visits the path that is the key runs the provider. See `Page`. */
export const PAGE = "page";
/** The consumer answers with a redirect to the path that is the key. */
export const REDIRECT = "redirect";
/** The consumer's client follows redirects. */
export const FOLLOWS_REDIRECTS = "follows redirects";
/** The provider imports the framework that is the key. */
export const FRAMEWORK_IN_USE = "framework";
/** Provided by place, and never consumed: unless the repository's own code uses the provider, a library may. */
export const FOR_A_LIBRARY = "for a library";
/** A filter, tag, test or global of templates, by its name. */
export const TEMPLATE_FUNCTION = "template function";
/** The consumer names the file that provides. */
export const FILE = "file";

/** In a text: a part that is computed. */
export const RUNTIME_TEXT = "\u0001";
/** Starts and ends a requested path that is given as the name of its route: `reverse("order")`. */
export const ROUTE_NAME = "\u0002";
/** As a request's third key: it is one only if its path can be read. */
export const IF_READABLE = "if readable";
/** As a request's third key: a browser sends it, so it may get a page, or a handler in any language. */
export const FROM_A_BROWSER = "from a browser";
/** See `Flag.ForwardsRequest`. Its value is a text of the method, a space and the path. */
export const FORWARDED_REQUEST = ":request";

export const isOnChannel = (use: Use): boolean => use === Use.Provide || use === Use.Consume;

/** The path in a URL, or undefined when the text is none. A computed start is taken for the server's address. */
export function pathOfUrl(url: string): string | undefined {
  const path = url.replace(/^https?:\/\/[^/]*$/, "/").replace(/^https?:\/\/[^/]*/, "");
  const rest = path.startsWith(RUNTIME_TEXT) ? path.slice(1) : path;
  return rest.startsWith("/") || rest.startsWith(ROUTE_NAME) ? rest.replace(/[?#].*/s, "") : undefined;
}
