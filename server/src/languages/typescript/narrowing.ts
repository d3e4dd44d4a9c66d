// What a condition proves about a local variable: `instanceof`, and calls of type guards.
import { Op } from "../../facts/facts";
import { call, dotted, type Expression, instance, narrow, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { GUARDED } from "./types";
import { bare, dottedName, type Walk } from "./walk";

type Proof = [variable: string, type: Expression];

export function denoted(w: Walk, node: SyntaxNode | undefined): Expression {
  return dotted(node && dottedName(node), (name) => w.name(name));
}

/** What holds once `condition` has come out as `outcome`. */
export function proofsOf(w: Walk, condition: SyntaxNode, outcome: boolean): Proof[] {
  const node = bare(condition);
  const operator = node.get("operator")?.type;
  const left = node.get("left");
  const right = node.get("right");
  if (operator === "!" && node.lastNamed) return proofsOf(w, node.lastNamed, !outcome);
  if (operator === (outcome ? "&&" : "||") && left && right) {
    return [...proofsOf(w, left, outcome), ...proofsOf(w, right, outcome)];
  }
  const subject =
    operator === "instanceof" ? left : node.type === "call_expression" ? node.get("arguments")?.firstNamed : undefined;
  const local = outcome && subject?.type === "identifier" ? w.scope.find(subject.text) : undefined;
  if (!subject || !local || local.alias || local.values[0]?.op === Op.Definition) return [];
  if (operator === "instanceof") return [[subject.text, instance(denoted(w, right))]];
  const guard = call(denoted(w, node.get("function")));
  return guard === UNKNOWN ? [] : [[subject.text, narrow(w.name(subject.text), guard, GUARDED)]];
}

export function assume(w: Walk, proofs: readonly Proof[]): void {
  for (const [variable, type] of proofs) w.scope.declare(variable, type, { open: true });
}

export function narrowed<T>(w: Walk, condition: SyntaxNode, outcome: boolean, visit: () => T): T {
  const proofs = proofsOf(w, condition, outcome);
  if (proofs.length === 0) return visit();
  return w.block(() => {
    assume(w, proofs);
    return visit();
  });
}
