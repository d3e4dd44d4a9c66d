// The functions that `go test` runs. A subtest belongs to the function that starts it.
import { IN_THE_FILE, TestOutline } from "../../syntax/test-outline";
import type { SyntaxNode } from "../../syntax/tree";
import { specsOf } from "./declarations";
import type { Walk } from "./walk";

const CASE = /^(Test|Fuzz)(?!\p{Ll})/u;
const CHECKED_OUTPUT = /\/\/\s*(unordered )?output:/i;

export function noteTestCases(w: Walk, root: SyntaxNode): void {
  if (!/^func (Test|Fuzz|Example)/m.test(w.source)) return;
  const outline = new TestOutline(w);
  const variables: string[] = [];
  for (const node of root.namedChildren) {
    if (node.type === "var_declaration")
      variables.push(...specsOf(node).flatMap((spec) => spec.all("name").map(({ text }) => text)));
    const at = node.type === "function_declaration" ? node.get("name") : undefined;
    if (!at) continue;
    const entry = { title: at.text, parent: IN_THE_FILE, at, extent: node };
    if (at.text === "TestMain" || at.text === "init") outline.add({ ...entry, kind: "hook" });
    else if (CASE.test(at.text) || (at.text.startsWith("Example") && CHECKED_OUTPUT.test(node.text)))
      outline.add({ ...entry, kind: "case" });
    else outline.helper(node);
  }
  outline.watch(
    variables.filter((name) => name !== "_"),
    (name) => new RegExp(String.raw`\b${name}(, \w+)* :=|\bvar ${name}\b`),
  );
  outline.finish();
}
