import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { Language, type Node, Parser } from "web-tree-sitter";
import { builtFile } from "../../server/src/base/built-file";
import { parserFor, withParsers } from "../../server/src/syntax/parser";
import { MAX_NESTING, type SyntaxNode } from "../../server/src/syntax/tree";
import { filesOfCases } from "../support/cases";

const EXTENSIONS = {
  typescript: "ts",
  javascript: "js",
  python: "py",
  rust: "rs",
  kotlin: "kt",
  c_sharp: "cs",
  elixir: "ex",
};
const grammars = readdirSync(builtFile("worker.js").replace("worker.js", "")).flatMap(
  (name) => /^tree-sitter-(.+)\.wasm$/.exec(name)?.[1] ?? [],
);

const ours = (node: SyntaxNode): unknown[] => [node.type, node.named, node.start, node.end, node.children.map(ours)];
const isKept = (node: Node) => !(node.isExtra && node.type.includes("comment"));
const theirs = (node: Node): unknown[] => [
  node.type,
  node.isNamed,
  node.startIndex,
  node.endIndex,
  node.children.filter(isKept).map(theirs),
];
const ourFields = (node: SyntaxNode): string[] => node.children.flatMap((child) => [child.field, ...ourFields(child)]);
const theirFields = (node: Node): string[] =>
  node.children.flatMap((child, index) =>
    isKept(child) ? [node.fieldNameForChild(index) ?? "", ...theirFields(child)] : [],
  );

describe("reading a tree out of the parser's memory", () => {
  beforeEach(() => withParsers(() => {}));
  const files = filesOfCases();

  for (const grammar of grammars) {
    it(`gives what tree-sitter's own interface gives for ${grammar}`, async () => {
      const parse = parserFor(grammar);
      await Parser.init();
      const reference = new Parser().setLanguage(await Language.load(builtFile(`tree-sitter-${grammar}.wasm`)));
      const own = files
        .filter(([path]) => path.endsWith(`.${EXTENSIONS[grammar] ?? grammar}`))
        .slice(0, 40)
        .map(([, text]) => text);
      assert.ok(own.length > 0, `No case has a file for ${grammar}; name its extension in EXTENSIONS.`);
      // The last is a long text with wide characters, and in most grammars full of errors.
      for (const text of [...own, `"é😀";\n${readFileSync(__filename, "utf8")}`]) {
        const [{ root, errors }, tree] = [parse(text), reference.parse(text)!];
        assert.deepEqual(ours(root), theirs(tree.rootNode));
        assert.deepEqual(ourFields(root), theirFields(tree.rootNode));
        assert.equal(errors.length > 0, tree.rootNode.hasError);
        tree.delete();
      }
    });
  }

  it("cuts off what is nested past the limit, as a part that did not parse", () => {
    const parse = parserFor("javascript");
    const nested = (depth: number) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
    assert.equal(parse(nested(MAX_NESTING - 5)).errors.length, 0);
    assert.equal(parse(nested(10_000)).errors.length, 1);
  });
});
