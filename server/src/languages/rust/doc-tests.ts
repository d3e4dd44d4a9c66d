// An example in a doc comment is a test.
//     /// ```
//     /// assert_eq!(kiosk::day_pass(), 90);
//     /// ```
import { Flag, Kind, ReferenceFlag } from "../../facts/facts";
import type { Range } from "../../syntax/facts-builder";
import { SyntaxNode, type SyntaxTree } from "../../syntax/tree";
import { blank } from "../blank";
import { expression } from "./expressions";
import { DOC_TEST } from "./names";
import { reparse } from "./reparse";
import type { Walk } from "./walk";

const EXAMPLE = /^[ \t]*\/\/[/!] ?```+([^\n]*)\n((?:[ \t]*\/\/[/!](?! ?```)[^\n]*\n)*)[ \t]*\/\/[/!] ?```/gm;
/** Any other word after the fence names another language, or an example that rustdoc does not run. */
const RUNS = /^(rust|should_panic|edition\d+|test_harness|standalone_crate)?$/;
/** The start of a comment, and the mark of a line that the documentation hides. */
const MARGIN = /^[ \t]*\/\/[/!]( *#(?= |$))?/gm;

/** Returns the extent of each, from its fence on. */
export function docTests(w: Walk, { root }: SyntaxTree): Range[] {
  const found: Range[] = [];
  if (!w.source.includes("```")) return found;
  for (const { 0: whole, 1: info, 2: lines, index } of w.source.matchAll(EXAMPLE)) {
    if (
      !info!
        .trim()
        .split(/[\s,]+/)
        .every((word) => RUNS.test(word))
    )
      continue;
    const start = index + whole.indexOf("\n");
    const written = new SyntaxNode("example", true, "", start, start + lines!.length + 2, root, w.source);
    const code = reparse(w, written, "block", (text) => text.replaceAll(MARGIN, blank));
    if (!code) continue;
    // Its tokens are hashed with the file's.
    root.children.push(code);
    const at = { start: start - info!.length - 3, end: start };
    const draft = w.define({
      name: DOC_TEST,
      kind: Kind.Function,
      at,
      node: code,
      flags: Flag.Test | Flag.TestCode | Flag.Unnamed | Flag.OutwardOnly,
    });
    w.file.flags |= Flag.Test;
    // rustdoc compiles it as a crate of its own, while here its names are looked up from this file.
    w.within(draft, () => w.using({ referenceFlags: ReferenceFlag.Uncertain }, () => expression(w, code)));
    found.push({ start: at.start, end: written.end });
  }
  return found;
}
