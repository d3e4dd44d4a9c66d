// What Java and Kotlin show to the frameworks, and what becomes of annotations and names that none explains.
import { Entry, Flag, Kind, ReferenceFlag, Use } from "../../facts/facts";
import { type Expression, member, moduleNamed, UNKNOWN } from "../../syntax/expressions";
import type { Range } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { needsExplaining } from "./annotations";
import type { JvmWalk } from "./walk";

const CLASS_NAME = /^"((?:[a-z]\w*\.){2,}[A-Z][\w$]*)"$/;

/** Shows each declaration to the frameworks. What is annotated and none explains may be run by anything. */
export function explainAnnotations(w: JvmWalk): void {
  const byDraft = new Map(w.annotated.map((each) => [each.draft, each]));
  for (const declaration of w.annotated) {
    const { draft, annotations, scope } = declaration;
    if (draft.flags & Flag.Local) continue;
    w.using({ owner: draft, current: draft, scope, runsOnLoad: false }, () => {
      for (const hooks of w.hooks) hooks.declaration?.(declaration, draft.parent && byDraft.get(draft.parent));
    });
    const mayBeRun = draft.kind !== Kind.Value && draft.flags & Flag.Implicit && !(draft.flags & Flag.Abstract);
    if (mayBeRun && draft.entry === Entry.None && annotations.some(({ name }) => needsExplaining(name)))
      w.decorateUnexplained(draft, UNKNOWN, draft.at);
  }
}

/** `Class.forName("shop.hooks.Bell")` makes that class, and calls its methods by their names. */
export function referToClassNamed(w: JvmWalk, literal: string, at: Range): void {
  const name = CLASS_NAME.exec(literal)?.[1];
  if (name === undefined) return;
  const type = w.qualified(name.split(/[.$]/));
  w.using({ referenceFlags: ReferenceFlag.Uncertain }, () => {
    w.refer(Use.Value, type, at);
    w.handOver(member(moduleNamed("java.lang.reflect"), "Method"), [type], at);
  });
}

const LONGEST_RECEIVER = 80;

export function noteCall(
  w: JvmWalk,
  at: SyntaxNode,
  object: SyntaxNode | undefined,
  list: SyntaxNode | undefined,
  given: readonly Expression[],
): void {
  if (w.hooks.length === 0) return;
  const receiver = object && w.source.slice(Math.max(object.start, object.end - LONGEST_RECEIVER), object.end);
  const call = { name: at.text, at, receiver, written: list?.namedChildren.map(({ text }) => text) ?? [], given };
  for (const hooks of w.hooks) hooks.call?.(call);
}
