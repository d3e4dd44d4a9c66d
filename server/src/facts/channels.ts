// Channels join code that no call joins: one definition provides a key, and another consumes it. Frameworks write
// these facts, and graph/channels/ joins them. Each is a reference whose first argument names the channel.
import { type Facts, Use } from "./facts";

/** The keys are a method and a path. The subject is a router, or for a request, the application that it is sent to. */
export const ROUTE = "route";
/** The subject is a router. The keys are the prefix that it is served under and, if it has one, its parent. */
export const MOUNT = "mount";

/** In a requested path: a part that is computed, and a whole path that is. */
export const RUNTIME_TEXT = "\u0001";
export const UNREADABLE_PATH = "\u0002";

export const isOnChannel = (use: Use): boolean => use === Use.Provide || use === Use.Consume;

export const concernsRoutes = ({ notes }: Facts): boolean =>
  notes.channels?.some((channel) => channel === ROUTE || channel === MOUNT) ?? false;
