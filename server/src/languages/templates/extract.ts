// The facts of a template. The templates that it includes or extends are found like any other named file.
import { TEMPLATE_FUNCTION } from "../../facts/channels";
import { type Facts, Use } from "../../facts/facts";
import { consume } from "../../syntax/channels";
import { member, UNKNOWN } from "../../syntax/expressions";
import { FactsBuilder } from "../../syntax/facts-builder";
import { SyntaxNode } from "../../syntax/tree";
import type { Source } from "../language";

const CODE = /\{\{[^{}]*\}\}|\{%[^%]*%\}/g;
const QUOTED = /"[^"]*"|'[^']*'/g;
/** An attribute; or a filter, a tag, a test or a call. */
const NAME = /(?<=[\w)\]]\.)([a-zA-Z]\w*)|(?<=\|\s?|^\{%[-+]?\s{0,9}|\b(?:is|is not|filter) )(\w+)|\b(\w+)(?=\()/g;
const BUILT_IN_TAG = /^(end\w*|if|elif|else|for|block|extends|include|load|with|set|static|csrf_token)$/;

export function extract({ text }: Source): Facts {
  const w = new FactsBuilder(text);
  for (const { 0: code, index: start } of text.matchAll(CODE)) {
    const unquoted = code.replaceAll(QUOTED, (quoted) => " ".repeat(quoted.length));
    for (const { 0: name, 1: attribute, index } of unquoted.matchAll(NAME)) {
      const at = { start: start + index, end: start + index + name.length };
      // `{{ boat.label }}` may call any method of that name.
      if (attribute) w.refer(Use.Value, member(UNKNOWN, name), at);
      else if (!BUILT_IN_TAG.test(name)) consume(w, { channel: TEMPLATE_FUNCTION, keys: [name], at });
    }
  }
  w.directive(w.file.at, text);
  return w.finish(
    { root: new SyntaxNode("template", true, "", 0, text.length, undefined, text), comments: [], errors: [] },
    false,
  );
}
