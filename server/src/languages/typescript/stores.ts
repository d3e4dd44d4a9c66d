// Top-level statements that only add to one of the file's own definitions. Loading the file does not run what they store.
import { Flag, Kind } from "../../facts/facts";
import { construct, NOTHING } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { defineValue } from "./declarations";
import { expression } from "./expressions";
import { dottedName, type Walk } from "./walk";

function storing<T>(w: Walk, holder: Draft, visit: () => T): T {
  const { owner, stores } = w;
  Object.assign(w, { owner: holder, stores: true });
  const result = visit();
  Object.assign(w, { owner, stores });
  return result;
}

/** Handles `Object.assign(holder, …)`, `holder.a = …` and `holder.prototype.a = …`; false for anything else. */
export function storeInDefinition(w: Walk, statement: SyntaxNode, node: SyntaxNode): boolean {
  if (w.current !== w.file) return false;
  if (node.type === "call_expression" && node.get("function")?.text === "Object.assign") {
    const [target, ...sources] = node.get("arguments")?.namedChildren ?? [];
    const holder = target && w.topLevel.get(target.text);
    if (holder) holder.supertypes.push(...storing(w, holder, () => sources.map((source) => expression(w, source))));
    return holder !== undefined;
  }
  const [left, right] = node.type === "assignment_expression" ? [node.get("left"), node.get("right")] : [];
  const path = (left && dottedName(left))?.split(".") ?? [];
  const holder = path.length > 1 ? w.topLevel.get(path[0]!) : undefined;
  const key = left?.get("property");
  if (!holder || !right || !key || key.text === "prototype") return false;
  const onPrototype = path.length === 3 && path[1] === "prototype";
  if (path.length > 2 && !onPrototype) {
    storing(w, holder, () => expression(w, right));
    return true;
  }
  // What is stored in an object that came from elsewhere, like `socket.onmessage`, may be run by that object.
  const holdsOwnMembers = holder.kind !== Kind.Value || holder.value === NOTHING;
  if (!holdsOwnMembers) return false;
  const { self } = w;
  w.self = onPrototype ? construct(w.definition(holder)) : w.definition(holder);
  const flags = onPrototype || holder.kind !== Kind.Type ? Flag.None : Flag.Static;
  const draft = defineValue(w, { name: key.text, at: key, node: statement, parent: holder, flags }, right);
  if (draft.kind === Kind.Value) draft.flags |= Flag.Implicit;
  w.self = self;
  return true;
}
