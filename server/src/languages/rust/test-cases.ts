// The functions that `cargo test` runs. The modules around them are their suites.
import { Flag } from "../../facts/facts";
import { titleOfExample } from "../../facts/test-item";
import type { Range } from "../../syntax/facts-builder";
import { IN_THE_FILE, TestOutline } from "../../syntax/test-outline";
import type { SyntaxNode } from "../../syntax/tree";
import { flagsOfAttributes } from "./attributes";
import type { Walk } from "./walk";

/** Tests run in any order, on threads, so they can share only a static that may be changed. */
const SHARED_STATE = /\bstatic\s+(mut\b|(ref\s+)?\w+\s*:[^=]*\b(Mutex|RwLock|Atomic\w+)\b)/;

function visit(outline: TestOutline, block: SyntaxNode, parent: number): void {
  let attributes: SyntaxNode[] = [];
  for (const node of block.namedChildren) {
    if (node.type === "attribute_item") {
      attributes.push(node);
      continue;
    }
    const [at, body] = [node.get("name"), node.get("body")];
    const entry = at && { title: at.text, parent, at, extent: { start: (attributes[0] ?? node).start, end: node.end } };
    if (entry && node.type === "function_item" && flagsOfAttributes(attributes) & Flag.Test)
      outline.add({ ...entry, kind: "case" });
    else if (entry && body && node.type === "mod_item" && body.text.includes("test"))
      visit(outline, body, outline.add({ ...entry, kind: "suite" }));
    else if (node.type === "macro_invocation" || node.find("macro_invocation")) outline.open(parent);
    attributes = [];
  }
}

export function noteTestCases(w: Walk, root: SyntaxNode, docTests: readonly Range[]): void {
  if (!(w.file.flags & Flag.Test)) return;
  const outline = new TestOutline(w);
  visit(outline, root, IN_THE_FILE);
  for (const at of docTests) {
    const title = titleOfExample(w.lines.lineOf(at.start));
    outline.add({ kind: "case", title, parent: IN_THE_FILE, at, extent: at, isOptional: true });
  }
  if (SHARED_STATE.test(w.source.slice(Math.max(w.source.indexOf("#[cfg(test)]"), 0)))) outline.keepTogether();
  outline.finish();
}
