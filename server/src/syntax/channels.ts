// How a framework says that a definition provides or consumes a key. facts/channels.ts lists the channels.
import { Use } from "../facts/facts";
import { type Expression, named, UNKNOWN } from "./expressions";
import type { Draft, FactsBuilder, Range } from "./facts-builder";

export interface ChannelEnd {
  channel: string;
  keys: readonly Expression[];
  at: Range;
  /** What the keys belong to, on a channel that has such a thing: a route's router. */
  subject?: Expression;
  /** Defaults to the code being visited. */
  owner?: Draft;
}

export const textKey = (text: string): Expression => named(text, UNKNOWN);

function report(
  w: FactsBuilder,
  use: Use,
  { channel, keys, at, subject = UNKNOWN, owner = w.owner }: ChannelEnd,
): void {
  const channels = (w.notes.channels ??= []);
  if (!channels.includes(channel)) channels.push(channel);
  w.using({ owner }, () => w.refer(use, subject, at, [textKey(channel), ...keys]));
}

/** The owner runs for whoever consumes the key. */
export const provide = (w: FactsBuilder, end: ChannelEnd): void => report(w, Use.Provide, end);
export const consume = (w: FactsBuilder, end: ChannelEnd): void => report(w, Use.Consume, end);
