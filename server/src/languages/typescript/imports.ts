// Imports and re-exports: ES modules, `require`, and the dynamic forms whose target is written out.
import { Flag, ReferenceFlag, Use } from "../../facts/facts";
import { type Expression, member, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { expression } from "./expressions";
import { GLOB_PREFIX } from "./specifiers";
import { argumentsOf, bare, dottedName, keyName, literalText, optionOf, promiseOf, uncast, type Walk } from "./walk";

const LOADERS = new Set(["require", "jest.requireActual"]);
const ASYNCHRONOUS_LOADERS = new Set(["import", "vi.importActual"]);
/** They name a file that something else then loads. */
const LOCATORS = new Set(["require.resolve", "import.meta.resolve"]);
const GLOBS = new Set(["import.meta.glob", "import.meta.globEager", "require.context"]);

function calleeOf(node: SyntaxNode): string {
  const callee = node.type === "call_expression" ? node.get("function") : undefined;
  if (!callee) return "";
  if (callee.type === "import") return "import";
  if (callee.type === "identifier") return callee.text;
  return callee.end - callee.start <= "import.meta.globEager".length ? (dottedName(callee) ?? "") : "";
}

/** The module that `require("a")` or `await import("a")` gives. In a type, `import("a")` needs no `await`. */
export function importedModule(
  w: Walk,
  node: SyntaxNode,
  use: Use.Load | Use.TypeLoad = Use.Load,
): Expression | undefined {
  const isAwaited = node.type === "await_expression" && node.firstNamed !== undefined;
  const inner = isAwaited ? bare(node.firstNamed!) : node;
  if (!(isAwaited || use === Use.TypeLoad ? ASYNCHRONOUS_LOADERS : LOADERS).has(calleeOf(inner))) return undefined;
  const written = inner.get("arguments")?.firstNamed;
  const specifier = literalText(written);
  if (specifier === undefined) return undefined;
  if (w.moduleSystem === "none") w.moduleSystem = "commonjs";
  return w.load(specifier, written!, use);
}

/** The module, or member of one, that declaring `pattern` with the value `node` gives another name. */
export function aliasedModule(w: Walk, node: SyntaxNode, pattern: SyntaxNode): Expression | undefined {
  const inner = uncast(node);
  const isDestructured = pattern.type === "object_pattern";
  if (inner.type === "identifier")
    return isDestructured && w.namespaces.has(inner.text) ? w.name(inner.text) : undefined;
  const [object, property] = inner.type === "member_expression" ? [inner.get("object"), inner.get("property")] : [];
  const module = importedModule(w, object ? bare(object) : inner);
  if (module && !property && !isDestructured) w.namespaces.add(pattern.text);
  return module && property ? member(module, property.text) : module;
}

/** A path with a star for each part that is computed: `"./steps/" + name`, `join(__dirname, "steps", name)`. */
function patternOf(written: SyntaxNode | undefined): string {
  const node = written && bare(written);
  if (node?.type === "string" || node?.type === "template_string")
    return node.text
      .slice(1, -1)
      .replace("${__dirname}", ".")
      .replaceAll(/\$\{[^}]*\}/g, "*");
  if (node?.type === "binary_expression") return patternOf(node.get("left")) + patternOf(node.get("right"));
  if (node && /(^|\.)(join|resolve)$/.test(calleeOf(node))) return argumentsOf(node).map(patternOf).join("/");
  return /^(__dirname|import\.meta\.dirname)$/.test(node?.text ?? "") ? "." : "*";
}

/** The globs for the files that a call may load, when it names no one file. */
function globsOf(callee: string, [first, second]: SyntaxNode[]): string[] {
  if (callee === "require.context") return [`${patternOf(first)}/${second?.type === "false" ? "*" : "**"}`];
  if (GLOBS.has(callee)) return (first?.type === "array" ? first.namedChildren : [first]).map(patternOf);
  // A computed name may be that of a folder with an index, and may leave out the extension.
  return [
    patternOf(first)
      .replace(/\*+$/, "*{,/index.*}")
      .replace(/\/[\w-]+$/, "$&{,.*,/index.*}"),
  ];
}

/** A module that is handed on whole, so that any of its exports may be used. */
export function moduleAsValue(w: Walk, node: SyntaxNode): Expression | undefined {
  const callee = calleeOf(node);
  const isPromised = ASYNCHRONOUS_LOADERS.has(callee);
  if (!isPromised && !LOADERS.has(callee) && !LOCATORS.has(callee) && !GLOBS.has(callee)) return undefined;
  const given = argumentsOf(node);
  const [written] = given;
  const exact = GLOBS.has(callee) ? undefined : literalText(written);
  const globs = exact === undefined ? globsOf(callee, given).filter((glob) => /^[\w.@~$#-]*\//.test(glob)) : [];
  if (!written || (exact === undefined && globs.length === 0)) return undefined;
  expression(w, written);
  const modules = (exact === undefined ? globs.map((glob) => GLOB_PREFIX + glob) : [exact]).map((each) =>
    w.load(each, written),
  );
  for (const module of modules) w.refer(Use.Value, module, written);
  if (exact === undefined || LOCATORS.has(callee)) return UNKNOWN;
  return isPromised ? promiseOf(modules[0]!) : modules[0];
}

const SCANNED_BY_A_LIBRARY = /^(entities|entitiesTs|migrations|subscribers|seeds|factories|models|controllers)$/;

/** `entities: [__dirname + "/*.entity.ts"]`, `migrations: { directory: "db/steps" }`: a library loads what it finds. */
export function scannedByOption(w: Walk, key: string, value: SyntaxNode): void {
  if (!SCANNED_BY_A_LIBRARY.test(key)) return;
  for (const item of value.type === "array" ? value.namedChildren : [optionOf(value, "directory") ?? value]) {
    const pattern = patternOf(item);
    const path = pattern.replace(/^(\.{0,2}\/|\*\/|dist\/|src\/)+|\/$/g, "");
    if (!pattern.includes("/") || !/\w/.test(path)) continue;
    // Any other path starts from a working directory or a build's folder, which may be anywhere.
    const isBeside = /dirname\b/.test(item.text) && pattern.replace(/\/$/, "") === `./${path}`;
    const glob = path.includes("*") ? path.replace(/(\.?\{[^}]*\}|\.[jt]s)$/, ".{js,ts}") : `${path}/*.{js,ts}`;
    w.using({ referenceFlags: ReferenceFlag.Uncertain }, () =>
      w.refer(Use.Value, w.load(`${GLOB_PREFIX}${isBeside ? "." : "/**"}/${glob}`, item), item),
    );
  }
}

const BUILDS_PATH = /(^|\.)(resolve|join|fork|URL|Worker)$/;
const SCRIPT_PATH = /^\.\.?\/.*\.[cm]?[jt]sx?$/;

/** A script whose path is put together here may be started as a process or a worker. */
export function scriptByPath(w: Walk, callee: SyntaxNode, argument: SyntaxNode): void {
  const path = argument.text.slice(1, -1);
  if (!SCRIPT_PATH.test(path) || !BUILDS_PATH.test(dottedName(callee) ?? "")) return;
  const { referenceFlags } = w;
  w.referenceFlags |= ReferenceFlag.Uncertain;
  w.load(path, argument);
  w.referenceFlags = referenceFlags;
}

const isTypeOnly = (node: SyntaxNode): boolean => (node.find("type") ?? node.find("typeof")) !== undefined;

export function importStatement(w: Walk, node: SyntaxNode): void {
  w.moduleSystem = "esm";
  const required = node.find("import_require_clause");
  const source = (required ?? node).get("source");
  const clause = required ?? node.find("import_clause");
  if (!source) return;
  // An import for side effects is code that runs on load, so its tokens count.
  if (clause) w.ignore(node);
  const typeOnly = isTypeOnly(node);
  const module = w.load(keyName(source), source, typeOnly ? Use.TypeLoad : Use.Load);
  for (const part of clause?.namedChildren ?? []) {
    const whole =
      part.type === "namespace_import" ? part.firstNamed : required && part.type === "identifier" ? part : undefined;
    if (whole) {
      w.namespaces.add(whole.text);
      w.alias(whole.text, module, whole);
    } else if (part.type === "identifier") {
      w.alias(part.text, member(module, "default"), part);
    }
    for (const specifier of part.type === "named_imports" ? part.namedChildren : []) {
      const name = specifier.get("name");
      if (name) w.alias((specifier.get("alias") ?? name).text, member(module, keyName(name)), name);
    }
  }
}

export const EXPORT_ONLY = Flag.Exported | Flag.OutwardOnly;

/** `export { … }`, `export * from` and `export = name`. */
export function reexport(w: Walk, node: SyntaxNode): void {
  w.ignore(node);
  const source = node.get("source");
  const module = source && w.load(keyName(source), source, isTypeOnly(node) ? Use.TypeLoad : Use.Load);
  const clause = node.find("export_clause");
  const namespace = node.find("namespace_export")?.lastNamed;
  if (module && !clause) w.alias(namespace ? keyName(namespace) : "*", module, namespace ?? source, EXPORT_ONLY);
  for (const specifier of clause?.namedChildren ?? []) {
    const name = specifier.get("name");
    if (!name) continue;
    const value = module ? member(module, keyName(name)) : w.name(name.text);
    w.alias(keyName(specifier.get("alias") ?? name), value, name, EXPORT_ONLY);
    if (!module) w.refer(Use.Import, value, name);
  }
}
