// The classes and methods that JUnit and TestNG run.
import { IN_THE_FILE, TestOutline } from "../../syntax/test-outline";
import type { SyntaxNode } from "../../syntax/tree";
import type { JvmWalk } from "../jvm/walk";

const CASE = /@(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/;
/** These order the cases, give them one instance, or hand them to a runner that names them in its own way. */
const INSEPARABLE =
  /@(TestMethodOrder|FixMethodOrder)\b|\bPER_CLASS\b|\borg\.testng\b|@RunWith\((?!\s*(Mockito|Spring|JUnit4|AndroidJUnit4|Robolectric))/;

const modifiersOf = (node: SyntaxNode): string => node.find("modifiers")?.text ?? "";

function suite(outline: TestOutline, node: SyntaxNode, parent: number, variables: string[]): void {
  const at = node.get("name")!;
  const index = outline.add({ kind: "suite", title: at.text, parent, at, extent: node });
  // Its tests run under the names of its subtypes, or only in some builds.
  const isRunAsItself =
    node.type === "class_declaration" &&
    (parent === IN_THE_FILE ? !/\babstract\b/.test(modifiersOf(node)) : /@Nested\b/.test(modifiersOf(node)));
  if (!isRunAsItself) return outline.open(index);
  for (const member of node.get("body")?.namedChildren ?? []) {
    const name = member.get("name");
    if (member.type === "field_declaration" && /\bstatic\b/.test(modifiersOf(member)))
      variables.push(...member.all("declarator").flatMap((each) => each.get("name")?.text ?? []));
    if (
      name &&
      member.type === "class_declaration" &&
      (CASE.test(member.text) || /@Nested\b/.test(modifiersOf(member)))
    )
      suite(outline, member, index, variables);
    if (!name || member.type !== "method_declaration") continue;
    const entry = { title: name.text, parent: index, at: name, extent: member };
    if (CASE.test(modifiersOf(member))) outline.add({ ...entry, kind: "case" });
    // `@MethodSource("amounts")` runs a method that other code may call too.
    else if (modifiersOf(member).includes("@") || node.source.includes(`"${name.text}"`))
      outline.add({ ...entry, kind: "hook" });
    else outline.helper(member);
  }
}

export function noteTestCases(w: JvmWalk, root: SyntaxNode): void {
  if (!CASE.test(w.source)) return;
  const outline = new TestOutline(w);
  const variables: string[] = [];
  for (const node of root.namedChildren)
    if (/^(class|interface)_declaration$/.test(node.type) && node.get("name") && CASE.test(node.text))
      suite(outline, node, IN_THE_FILE, variables);
  if (INSEPARABLE.test(w.source)) outline.keepTogether();
  outline.watch(variables, (name) => new RegExp(String.raw`[\w>\]] ${name}\s*=`));
  outline.finish();
}
