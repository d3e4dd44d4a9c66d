// How a framework says that a definition provides or consumes a key. facts/channels.ts lists the channels.
import { Entry, ReferenceFlag, Use } from "../facts/facts";
import { type Expression, UNKNOWN } from "./expressions";
import type { Draft, FactsBuilder, Range } from "./facts-builder";
import { literal } from "./text";

export interface ChannelEnd {
  channel: string;
  /** A key is a text, or an expression that evaluates to a text or names a definition. */
  keys: readonly (string | Expression)[];
  at: Range;
  /** On the channels of routes, a router. On any other, what provides, where that is not the owner. */
  subject?: Expression;
  /** Defaults to the code being visited. */
  owner?: Draft;
  flags?: ReferenceFlag;
}

function report(w: FactsBuilder, use: Use, { channel, keys, at, subject = UNKNOWN, ...rest }: ChannelEnd): void {
  const given = [channel, ...keys].map((key) => (typeof key === "string" ? literal(key) : key));
  const state = { owner: rest.owner ?? w.owner, referenceFlags: w.referenceFlags | (rest.flags ?? ReferenceFlag.None) };
  w.using(state, () => w.refer(use, subject, at, given));
}

/** The owner runs for whoever consumes the key. */
export function provide(w: FactsBuilder, end: ChannelEnd): void {
  if (end.owner && end.owner !== w.file && !end.owner.entry) end.owner.entry = Entry.Framework;
  report(w, Use.Provide, end);
}

export const consume = (w: FactsBuilder, end: ChannelEnd): void => report(w, Use.Consume, end);

/** `draft` runs for whoever makes or uses `holder`: a receiver of the signals of a model. */
export function runsWith(w: FactsBuilder, draft: Draft, holder: Expression, at: Range): void {
  draft.entry |= Entry.Framework;
  w.using({ owner: draft }, () => w.refer(Use.Register, holder, at));
}
