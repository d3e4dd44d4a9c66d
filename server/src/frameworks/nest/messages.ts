// Events and queues: who sends, and who is run for it.
import { ReferenceFlag } from "../../facts/facts";
import { argumentsOf, type Decorator, optionOf, textIn, type Walk } from "../../languages/typescript/plugin";
import { consume, provide } from "../../syntax/channels";
import { type Expression, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { textOf } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";

const EVENT = "nest event";
const QUEUE = "nest queue";

/** If nothing is seen to send the key, the method stays an open end. */
function listen(w: Walk, method: Draft, channel: string, key: Expression, { callee }: Decorator): void {
  w.using({ owner: method }, () => provide(w, { channel, keys: [key], at: callee, flags: ReferenceFlag.NeedsLoading }));
  w.decorateUnexplained(method, UNKNOWN, callee);
}

export function listenToEvents(w: Walk, method: Draft, decorator: Decorator): void {
  const [event] = decorator.given;
  // `order.*` stands for any event of orders.
  const parts = event?.type === "string" ? event.text.slice(1, -1).split(/\*+/) : undefined;
  const key = parts ? textOf(parts.flatMap((part, at) => (at > 0 ? [UNKNOWN, part] : [part]))) : textIn(w, event);
  listen(w, method, EVENT, key, decorator);
}

export function processQueue(w: Walk, method: Draft, processor: Decorator): void {
  const [queue] = processor.given;
  listen(w, method, QUEUE, textIn(w, optionOf(queue, "name") ?? queue), processor);
}

/** `queues` has the name that each injected queue was asked for by. */
export function noteSent(w: Walk, node: SyntaxNode, callee: SyntaxNode, queues: ReadonlyMap<string, SyntaxNode>): void {
  const [object, at] = [callee.get("object"), callee.get("property")];
  if (!object || !at) return;
  const receiver = (object.get("property") ?? object).text;
  if (/^emit(Async)?$/.test(at.text)) consume(w, { channel: EVENT, keys: [textIn(w, argumentsOf(node)[0])], at });
  if (/^add(Bulk)?$/.test(at.text) && (queues.has(receiver) || /queue|flow/i.test(receiver)))
    consume(w, { channel: QUEUE, keys: [textIn(w, queues.get(receiver))], at });
}
