// Which members a class gets from a base that is not in the repository, where that can be known.
import { readFileSync } from "node:fs";
import { builtFile } from "../../base/built-file";
import { closureOf } from "../../base/collections";
import { isOneOf } from "../word-list";

/** Written by `scripts/platform-types.mjs`, and read when a first class with such a base is looked into. */
let platformTypes: Map<string, [bases: string[], members: string[]]> | undefined;
const membersByType = new Map<string, ReadonlySet<string>>();

/** V8 adds these to `Error`. */
const isAddedByEngine = isOneOf("captureStackTrace prepareStackTrace stackTraceLimit");
const isOfEmitters = isOneOf(`on once off emit addListener removeListener removeAllListeners listeners rawListeners
  listenerCount eventNames prependListener prependOnceListener getMaxListeners setMaxListeners`);

/** With the static ones, and those of every object. Empty for a type that is not known. */
function membersOfGlobal(type: string): ReadonlySet<string> {
  const types = (platformTypes ??= new Map(JSON.parse(readFileSync(builtFile("platform-types.json"), "utf8"))));
  if (!membersByType.has(type)) {
    const parts = closureOf(types.has(type) ? [type, "Object"] : [], (part) => types.get(part)?.[0] ?? []);
    const members = [...parts].flatMap((part) =>
      [part, `${part}Constructor`].flatMap((each) => types.get(each)?.[1] ?? []),
    );
    membersByType.set(type, new Set(members));
  }
  return membersByType.get(type)!;
}

export function membersOfForeign(type: string, isGlobal: boolean): ((name: string) => boolean) | undefined {
  if (type === "EventEmitter") return (name) => isOfEmitters(name) || membersOfGlobal("Object").has(name);
  // A library's `Request` is not the platform's.
  const members = isGlobal ? membersOfGlobal(type) : undefined;
  return members?.size ? (name) => members.has(name) || isAddedByEngine(name) : undefined;
}
