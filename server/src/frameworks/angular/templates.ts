// What a component's template and styles use. All of it runs for whoever makes the component.
import { ANY_MEMBER, Use } from "../../facts/facts";
import { type ClassContext, literalText, optionOf, type Walk } from "../../languages/typescript/plugin";
import { ANY_ARGUMENTS, type Expression, instance, member, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";

/** An interpolation, a binding, or the head of a block such as `@if (…)` or `@let`. */
const CODE = /(?<=\{\{)[^]*?(?=\}\})|(?<=[\])]=|\*\w+=)("[^"]*"|'[^']*')|(?<=@\w+(?: if)? ?)\(.*\)|(?<=@let )[^;]*/g;
const CHAIN = /(?<![\w$'.])(?<![^|]\|\s?)(?:this\.)?([a-zA-Z_$][\w$]*(?:(?:\([^()]*\))?[?!]?\.[\w$]+)*)/g;

/** `cart.total()` uses the component's `cart`, and that object's `total`. */
function referToNames(w: Walk, self: Expression, code: string, offset: number): void {
  for (const { 0: whole, 1: chain = "", index } of code.matchAll(CHAIN)) {
    const start = offset + index + whole.length - chain.length;
    let target = self;
    for (const { 0: step, 1: name = "", 2: given, index: at } of chain.matchAll(/([\w$]+)(\([^()]*\))?/g)) {
      target = member(target, name);
      w.refer(Use.Value, target, { start: start + at, end: start + at + name.length });
      if (given === undefined) continue;
      referToNames(w, self, given, start + at + step.length - given.length);
      target = UNKNOWN;
    }
  }
}

/** A template in a file of its own is not read, so it may use any method of the component or of what that holds. */
function referToEverything(w: Walk, { type, base, fields }: ClassContext, at: SyntaxNode): void {
  const self = w.receiver(type);
  const held = [...fields.keys()].filter(
    (name) => !new RegExp(`\\bprivate (readonly )?${name.replace(/\W/g, "\\$&")}\\b`).test(w.source),
  );
  for (const holder of [self, instance(base), ...held.map((name) => member(self, name))])
    w.refer(Use.Call, member(holder, ANY_MEMBER), at, ANY_ARGUMENTS);
}

export function visitTemplates(w: Walk, context: ClassContext, options: SyntaxNode | undefined): void {
  const self = w.receiver(context.type);
  const [inline, external] = [optionOf(options, "template"), optionOf(options, "templateUrl")];
  if (inline && literalText(inline) !== undefined)
    for (const { 0: code, index } of inline.text.matchAll(CODE))
      referToNames(w, self, code.replace(/^["']/, " "), inline.start + index);
  else if (inline ?? external) referToEverything(w, context, (inline ?? external)!);
  for (const { lastNamed: binding } of optionOf(options, "host")?.namedChildren ?? [])
    if (binding?.type === "string") referToNames(w, self, binding.text.slice(1, -1), binding.start + 1);

  const files = [external, optionOf(options, "styleUrl"), ...(optionOf(options, "styleUrls")?.namedChildren ?? [])];
  for (const file of files) {
    const path = literalText(file);
    if (path === undefined) continue;
    w.load(path.startsWith(".") ? path : `./${path}`, file!);
    w.namesNoFiles.push({ start: w.source.lastIndexOf("\n", file!.start), end: file!.end });
  }
}
