// What a condition proves about a local variable or an attribute of one: `isinstance`.
import { Op } from "../../facts/facts";
import type { Expression } from "../../syntax/expressions";
import { Scope } from "../../syntax/scope";
import type { SyntaxNode } from "../../syntax/tree";
import { instanceOfAny } from "./types";
import { argumentsOf, bare, dottedName, type Walk } from "./walk";

export type Proof = [dottedName: string, type: Expression];

/** What holds once `condition` has come out as `outcome`. */
export function proofsOf(w: Walk, condition: SyntaxNode, outcome: boolean): Proof[] {
  const node = bare(condition);
  if (node.type === "not_operator" && node.lastNamed) return proofsOf(w, node.lastNamed, !outcome);
  if (node.get("operator")?.type === (outcome ? "and" : "or"))
    return node.namedChildren.flatMap((side) => proofsOf(w, side, outcome));
  if (!outcome || node.get("function")?.text !== "isinstance") return [];
  const [subject, types] = argumentsOf(node);
  const name = subject && dottedName(bare(subject).get("name") ?? subject);
  return name && types ? [[name, w.using({ isSilent: true }, () => instanceOfAny(w, types))]] : [];
}

/** From here to the end of the block. */
export function assume(w: Walk, proofs: readonly Proof[]): void {
  for (const [name, type] of proofs) {
    const local = w.scope.find(name.split(".")[0]!);
    if (!local || local.alias || local.values[0]?.op === Op.Definition) continue;
    w.scope = new Scope(w.scope, w.scope.container);
    w.scope.declare(name, type, { open: true });
    w.hasNarrowedAttribute ||= name.includes(".");
  }
}

export function narrowed<T>(w: Walk, condition: SyntaxNode, outcome: boolean, visit: () => T): T {
  const proofs = proofsOf(w, condition, outcome);
  if (proofs.length === 0) return visit();
  return w.block(() => {
    assume(w, proofs);
    return visit();
  });
}
