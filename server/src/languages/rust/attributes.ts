// What the attributes before an item say about it.
import { Flag, ReferenceFlag, Use } from "../../facts/facts";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { pathOf } from "./paths";
import { scanTokens } from "./tokens-in-macros";
import type { Walk } from "./walk";

/** They speak to the reader or the linter, and change no behaviour. */
const INERT = /^#!?\[(doc|allow|warn|deny|forbid|expect|must_use|deprecated|rustfmt|clippy|cfg_attr\(\s*docsrs)\b/;
const TEST = /^#\[(\w+::)*(test|rstest|test_case|quickcheck|proptest|\w+_test)\b/;
const ONLY_IN_TESTS = /^#!?\[cfg\(\s*(all\(([^()]*,)?\s*)?test\b/;
/** The linker, the compiler or another language calls it. */
const EXPORTED =
  /^#\[(unsafe\()?(\w+::)*(no_mangle|export_name|proc_macro\w*|wasm_bindgen|py(function|module|methods)|napi|ctor|dtor|panic_handler|global_allocator|distributed_slice)\b/;
/** Derive macros such as serde's and clap's take a function's path in a string. */
const QUOTED_PATH = /\b(\w*with|default|\w+_if|getter|function|custom|from_str_fn)\s*=\s*"([\w:]+)"/g;
const NAMES_NO_CODE = /^#\[(derive|cfg|repr|inline|cold|path|macro_\w+|should_panic|ignore|non_exhaustive)\b/;

export const isInert = ({ text }: SyntaxNode): boolean => INERT.test(text);

export function flagsOfAttributes(attributes: readonly SyntaxNode[]): Flag {
  let flags = Flag.None;
  for (const { text } of attributes) {
    if (TEST.test(text)) flags |= Flag.Test | Flag.TestCode;
    if (ONLY_IN_TESTS.test(text) || text === "#[bench]") flags |= Flag.TestCode;
    if (EXPORTED.test(text)) flags |= Flag.Implicit | Flag.MayRunOnLoad;
  }
  return flags;
}

/** Makes the attributes part of `draft`, which must be the definition being visited. */
export function visitAttributes(w: Walk, draft: Draft, attributes: readonly SyntaxNode[]): void {
  for (const attribute of attributes.filter((each) => !isInert(each))) {
    w.charge(attribute, draft, "body");
    const list = attribute.firstNamed?.get("arguments");
    if (!list || NAMES_NO_CODE.test(attribute.text)) continue;
    w.using({ referenceFlags: ReferenceFlag.Uncertain }, () => scanTokens(w, list));
    for (const { 0: whole, 1: key, 2: path, index } of list.text.matchAll(QUOTED_PATH)) {
      const end = list.start + index + whole.length - 1;
      const segments = path!
        .split("::")
        .filter(Boolean)
        .map((name) => ({ name, start: end - name.length, end }));
      if (segments.length > 0)
        w.refer(Use.Value, pathOf(w, segments, key === "with" ? "module" : "value"), segments.at(-1)!);
    }
  }
}
