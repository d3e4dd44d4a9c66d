// The facts of a Go file.
import { append } from "../../base/collections";
import { type Facts, Flag, ReferenceFlag } from "../../facts/facts";
import { type Expression, instance, member } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { parserFor } from "../../syntax/parser";
import { hooksFor } from "../../syntax/plugin";
import { ERROR, type SyntaxNode, type SyntaxTree } from "../../syntax/tree";
import { blank } from "../blank";
import type { Source } from "../language";
import { type Mask, parseWithMasks } from "../masks";
import { functionDeclaration, methodDeclaration, specsOf, typeDeclaration, valueDeclaration } from "./declarations";
import { expression } from "./expressions";
import { importDeclaration, packageClause } from "./imports";
import { noteTestCases } from "./test-cases";
import { TOKEN_RULES } from "./tokens";
import { Walk } from "./walk";

/** A test, a fuzz target, a suite's method, an example whose output is checked, or a Ginkgo container. */
const DECLARES_TESTS =
  /^func\s*(\([^)]*\)\s*)?(Test(?!Main\b)|Fuzz)(?!\p{Ll})|^[ \t]*\/\/\s*([Uu]nordered )?[Oo]utput:|^var _ = \S*(Describe|Context|When)\w*\(/mu;
const DIRECTIVE = /^\/\/(go:(?!generate)|export | ?\+build )/;

/** By type name: the other packages' types that it embeds, or is asserted to implement with `var _ pkg.I = …`. */
function contractsIn(w: Walk, root: SyntaxNode): Map<string, Expression[]> {
  const contracts = new Map<string, Expression[]>();
  const add = (name: string | undefined, type: SyntaxNode | undefined): void => {
    const qualifier = type?.get("package")?.text;
    if (name && qualifier && qualifier !== "sync")
      append(contracts, name, instance(member(w.name(qualifier), type!.get("name")?.text ?? "")));
  };
  for (const spec of root.children.filter(({ type }) => /^(var|type)_declaration$/.test(type)).flatMap(specsOf)) {
    const [name, type] = [spec.get("name")?.text, spec.get("type")];
    if (name === "_") add(/^(?:new)?[(*&\s]*(\w+)/.exec(spec.get("value")?.text ?? "")?.[1], type);
    else if (type?.type === "struct_type")
      for (const field of type.firstNamed?.namedChildren ?? []) if (!field.get("name")) add(name, field.get("type"));
  }
  return contracts;
}

/** Comments that the compiler reads: build constraints, pragmas, and the C code above `import "C"`. */
function directives(w: Walk, { root, comments }: SyntaxTree): void {
  const cgo = root.children.findIndex(({ type, text }) => type === "import_declaration" && text.includes('"C"'));
  const [from, to] = cgo > 0 ? [root.children[cgo - 1]!.end, root.children[cgo]!.end] : [0, 0];
  for (const comment of comments) {
    if (DIRECTIVE.test(comment.text) || (comment.start >= from && comment.end <= to))
      w.directive(comment, comment.text.replaceAll(/\s+/g, " ").trim());
    else if (/^\/\/\s*(unordered )?output:/i.test(comment.text)) expectedOutput(w, root, comment);
  }
}

/** The comment that ends an example is what its test asserts. */
function expectedOutput(w: Walk, root: SyntaxNode, comment: SyntaxNode): void {
  const example = root.children.find(({ start, end }) => start < comment.start && comment.end < end);
  if (example?.get("name")?.text.startsWith("Example"))
    w.directive(comment, w.source.slice(comment.start, example.end).replaceAll(/\s+/g, " "));
}

/** `//go:embed text/*.tmpl` builds those files into the variable that follows. */
function embeddedFiles(w: Walk, comments: readonly SyntaxNode[]): void {
  for (const { text, end } of comments.filter((comment) => comment.text.startsWith("//go:embed "))) {
    const owner = w.variables.find(({ at }) => at.start > end) ?? w.file;
    const patterns = text.match(/"[^"]+"|`[^`]+`|\S+/g)!.slice(1);
    w.using({ owner, referenceFlags: ReferenceFlag.Embedded }, () => {
      for (const pattern of patterns)
        w.nameFile(pattern.replaceAll(/^["`]?(all:)?|["`]$/g, "").replaceAll(/\?|\[[^\]]*\]/g, "*"));
    });
  }
}

const MASKS: Mask[] = [
  // func (l List) Map[T any](…)
  [/\[(?<=^func *\([^()]*\) *[\p{L}\d_]+\[)(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\](?=\()/gmu, blank],
];

/** The grammar wants a type after `new(`, where Go 1.26 also takes an expression. Under another name it is a call. */
function parse(text: string, source = text): SyntaxTree {
  const parser = parserFor("go");
  const tree = parser(text, source);
  if (tree.errors.length === 0 || !text.includes("new(")) return tree;
  const isInError = (at: number): boolean =>
    tree.errors.some(({ start, end }) => text.lastIndexOf("\n", start) < at && at <= end);
  const second = parser(
    text.replaceAll(/\bnew\(/g, (call, at: number) => (isInError(at) ? "neW(" : call)),
    source,
  );
  return second.errors.length < tree.errors.length ? second : tree;
}

export function extract({ text, isCompared, plugins }: Source): Facts {
  const w = new Walk(text);
  const tree = parseWithMasks(w, parse, MASKS);
  w.hooks = hooksFor(w, plugins.go);
  const [contracts, extensions] = [contractsIn(w, tree.root), new Map<string, Draft>()];

  function declaration(node: SyntaxNode): unknown {
    switch (node.type) {
      case "package_clause":
        return packageClause(w, node);
      case "import_declaration":
        return importDeclaration(w, node);
      case "function_declaration":
        return functionDeclaration(w, node);
      case "method_declaration":
        return methodDeclaration(w, node, extensions, contracts);
      case "type_declaration":
        w.ignore(node);
        return node.namedChildren.forEach((spec) => typeDeclaration(w, spec));
      case "var_declaration":
      case "const_declaration":
        w.ignore(node);
        return valueDeclaration(w, node);
      case ERROR:
        return w.broken(node, declaration);
      default:
        return w.block(() => expression(w, node));
    }
  }

  for (const node of tree.root.namedChildren) declaration(node);
  embeddedFiles(w, tree.comments);
  directives(w, tree);
  if (DECLARES_TESTS.test(text)) w.file.flags |= Flag.Test;
  noteTestCases(w, tree.root);
  return w.finish(tree, isCompared && TOKEN_RULES);
}
