// MediatR, and the libraries that work like it: a handler or validator runs for whoever makes its message.
//     class PlaceOrderHandler : IRequestHandler<PlaceOrder, int>
import { Kind } from "../../facts/facts";
import type { CSharpPlugin } from "../../languages/csharp/plugin";
import { consume, provide, runsWith } from "../../syntax/channels";

const PIPELINE = "mediator pipeline";
const HANDLES =
  /^(I(Stream)?(Request|Notification|Command|Query|Event)Handler|NotificationHandler|AbstractValidator|IConsumer)</;
const SURROUNDS = /^(I(Stream)?PipelineBehavior|IRequest(Pre|Post)Processor|IRequestException(Handler|Action))</;

export const plugin: CSharpPlugin = (w) => ({
  declaration(node, draft) {
    const bases = draft.kind === Kind.Function ? [] : (node.find("base_list")?.namedChildren ?? []);
    for (const [position, base] of bases.filter(({ type }) => type !== "argument_list").entries()) {
      const message = HANDLES.test(base.text) ? draft.supertypes[position]?.list[0]?.operand : undefined;
      if (message) runsWith(w, draft, message, base);
      if (SURROUNDS.test(base.text)) provide(w, { channel: PIPELINE, keys: [""], at: base, owner: draft });
    }
  },
  call(_, name) {
    if (/^(Send|Publish|CreateStream)(Async)?$/.test(name.text))
      consume(w, { channel: PIPELINE, keys: [""], at: name });
  },
});
