// The components and functions that HEEx uses, in a `~H` sigil or a file of its own.
import { Use } from "../../facts/facts";
import { type Expression, member } from "../../syntax/expressions";
import type { FactsBuilder, Range } from "../../syntax/facts-builder";
import { blank } from "../blank";

const COMMENT = /<%!--[^]*?--%>|<!--[^]*?-->|<%#[^]*?%>|<(script|style)\b[^]*?<\/\1>/g;
const CODE = /<%[^]*?%>|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|<(?:[A-Z][\w.]*)?\.[a-z_]\w*/g;
/** A module with a function, a lone module, or a function that is called or is a tag. */
const NAME = /(?<![\w@:.])(?:([A-Z]\w*(?:\.[A-Z]\w*)*)(?:\.([a-z_]\w*[?!]?))?|([a-z_]\w*[?!]?)(?=\())|^<\.(\w+)/g;

export function template(w: FactsBuilder, { start, end }: Range, moduleAt: (name: string) => Expression): void {
  const text = w.source.slice(start, end).replaceAll(COMMENT, blank);
  for (const code of text.matchAll(CODE)) {
    const unquoted = code[0].replaceAll(/"[^"#]*"/g, blank);
    for (const { 0: whole, 1: module, 2: remote, 3: called, 4: tag, index } of unquoted.matchAll(NAME)) {
      const name = remote ?? called ?? tag;
      const last = start + code.index + index + whole.length;
      const at = { start: last - (name ?? whole).length, end: last };
      if (name === undefined) w.refer(Use.Value, moduleAt(module!), at);
      else w.refer(Use.Value, module ? member(moduleAt(module), name) : w.name(name), at);
    }
  }
}
