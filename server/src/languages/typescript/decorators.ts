// Decorators, and what is known of whom they hand a definition to.
import { Flag } from "../../facts/facts";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { expression } from "./expressions";
import { denoted } from "./narrowing";
import { argumentsOf, type Walk } from "./walk";

export interface Decorator {
  /** The last part of its name, as the file spells it. */
  name: string;
  callee: SyntaxNode;
  given: SyntaxNode[];
}

export function decoratorsAmong(nodes: readonly SyntaxNode[]): Decorator[] {
  return nodes.flatMap(({ type, firstNamed: inner }) => {
    const callee = type === "decorator" ? (inner?.get("function") ?? inner) : undefined;
    return callee ? [{ name: (callee.get("property") ?? callee).text, callee, given: argumentsOf(inner!) }] : [];
  });
}

export function visitDecorator(w: Walk, draft: Draft, decorator: SyntaxNode): void {
  w.charge(decorator, draft, "body");
  w.using({ owner: draft.flags & Flag.Local ? w.owner : draft, stores: false }, () => expression(w, decorator));
}

/** No framework explains the decorators of `draft`, so anything may run it. */
export function leaveUnexplained(w: Walk, draft: Draft, decorators: readonly Decorator[]): void {
  if (draft.flags & Flag.Local) return;
  for (const { callee } of decorators) w.decorateUnexplained(draft, denoted(w, callee), callee);
}

const REPLACES_METHOD = /\w\.value\s*=[^=]|\bClassMethodDecoratorContext\b/;
const KEEPS_IT = /\.(push|set|add|on|register\w*|defineMetadata|addInitializer)\(|\]\s*=[^=]/;

/** Whether a function is a decorator that only replaces a method: `descriptor.value = function () { … }`. */
export function onlyWraps(code: SyntaxNode): boolean {
  const start = code.source.slice(code.start, Math.min(code.end, code.start + 400));
  return /escriptor\b|DecoratorContext/.test(start) && REPLACES_METHOD.test(code.text) && !KEEPS_IT.test(code.text);
}
