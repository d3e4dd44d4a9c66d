// Injection by token, as several frameworks spell it.
import { Flag, Kind } from "../../facts/facts";
import { instance } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { optionOf, type Walk } from "./walk";

const isClassName = (node: SyntaxNode | undefined): node is SyntaxNode =>
  node?.type === "identifier" && /^[A-Z]\w*[a-z]/.test(node.text);

/** `{ provide: Stock, useClass: MemoryStock }` makes calls on a `Stock` go to `MemoryStock`, which need not extend it. */
export function noteProvider(w: Walk, object: SyntaxNode): void {
  const token = optionOf(object, "provide");
  if (!isClassName(token)) return;
  const made = /\bnew ([A-Z]\w*)/.exec(
    (optionOf(object, "useValue") ?? optionOf(object, "useFactory"))?.text ?? "",
  )?.[1];
  const name = (optionOf(object, "useClass") ?? optionOf(object, "useExisting"))?.text ?? made;
  if (name === undefined || name === token.text || !/^\w+$/.test(name)) return;
  const spec = { name, kind: Kind.Extension, at: token, flags: Flag.OutwardOnly, parent: w.file, hoisted: true };
  w.define({ ...spec, value: w.name(name) }).supertypes.push(instance(w.name(token.text)));
}
