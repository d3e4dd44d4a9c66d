// The top level of a file or namespace, where declarations become definitions.
import { Entry, Flag, Kind, Use, WHOLE_EXPORT } from "../../facts/facts";
import { call, content, type Expression, member, NOTHING, UNKNOWN } from "../../syntax/expressions";
import type { DefinitionSpec, Draft } from "../../syntax/facts-builder";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { classDefinition, memberFlags } from "./classes";
import { exportAssignment, exportNode } from "./commonjs";
import { onlyWraps } from "./decorators";
import { expression } from "./expressions";
import { bindPattern, closureOf, functionDefinition } from "./functions";
import { aliasedModule, EXPORT_ONLY, importStatement, reexport, scannedByOption } from "./imports";
import { statement } from "./statements";
import { storeInDefinition } from "./stores";
import { defineTexts, keyText, looksLikePath, withText } from "./texts";
import { functionType, mention, typeDeclaration, typeOf } from "./types";
import { isFunction, keyName, uncast, type Walk } from "./walk";

/** Functions that return the function they are given in another form, and do not call it themselves. */
const WRAPPER =
  /(^|\.)(memo|forwardRef|observer|debounce|throttle|memoize|once|curry|cache|useCallback|(with|wrap)[A-Z]\w*|\w+Handler)$/;

const DECLARES_TESTS = /^(describe|it|test|suite)[.(]/;

export function declarations(w: Walk, block: SyntaxNode, flags = Flag.None): void {
  const inner = (node: SyntaxNode): SyntaxNode => node.get("declaration") ?? node;
  const nodes = block.namedChildren;
  let overloads: SyntaxNode[] = [];
  for (const [index, node] of nodes.entries()) {
    const next = nodes[index + 1] && inner(nodes[index + 1]!);
    const isOverload = inner(node).type === "function_signature" && next?.type.includes("function_");
    if (isOverload && next?.get("name")?.text === inner(node).get("name")?.text) {
      overloads.push(node);
      continue;
    }
    const draft = declaration(w, node, flags);
    if (draft && overloads[0]) {
      draft.flags |= Flag.LooseSignature;
      draft.extent = { start: overloads[0].start, end: node.end };
      for (const overload of overloads) w.charge(overload, draft, "signature");
      draft.supertypes = w.within(draft, () => overloads.map((overload) => functionType(w, inner(overload))));
    }
    overloads = [];
  }
}

function declaration(w: Walk, node: SyntaxNode, flags: Flag): Draft | undefined {
  const draft = declare(w, node, flags);
  if (draft && w.current === w.file && !(draft.flags & Flag.TypeOnly)) w.topLevel.set(draft.name, draft);
  return draft;
}

function declare(w: Walk, node: SyntaxNode, flags: Flag): Draft | undefined {
  const name = node.get("name");
  switch (node.type) {
    case "import_statement":
      importStatement(w, node);
      return undefined;
    case "export_statement":
      return exportStatement(w, node);
    case "import_alias": {
      const [alias, target] = node.namedChildren;
      w.ignore(node);
      if (alias && target) w.alias(alias.text, mention(w, target, true), alias, flags);
      return undefined;
    }
    case "function_declaration":
    case "generator_function_declaration":
    case "function_signature":
    case "class_declaration":
    case "abstract_class_declaration":
      return name && defineValue(w, { name: name.text, at: name, node, flags }, node);
    case "interface_declaration":
    case "type_alias_declaration":
      return typeDeclaration(w, node, flags);
    case "enum_declaration": {
      const draft = name && w.define({ name: name.text, kind: Kind.Type, at: name, node, flags });
      const values = node.get("body")?.namedChildren.flatMap((entry) => entry.get("value") ?? []) ?? [];
      if (draft) w.within(draft, () => values.forEach((value) => expression(w, value)));
      if (draft) defineTexts(w, draft, node.get("body")?.namedChildren ?? []);
      return draft;
    }
    case "lexical_declaration":
    case "variable_declaration":
      w.ignore(node);
      for (const declarator of node.namedChildren) variable(w, declarator, flags);
      return undefined;
    case "ambient_declaration":
      w.ignore(node);
      return node.firstNamed && !node.find("global") ? declare(w, node.firstNamed, flags) : undefined;
    case "internal_module":
    case "module":
      return namespace(w, node, flags);
    case "expression_statement": {
      const inner = node.firstNamed;
      if (inner?.type === "internal_module") {
        w.ignore(node);
        return namespace(w, inner, flags);
      }
      if (inner?.type === "call_expression" && DECLARES_TESTS.test(w.source.slice(node.start, node.start + 10))) {
        w.file.flags |= Flag.Test;
      }
      if (inner?.type === "assignment_expression" && exportAssignment(w, node, inner)) return undefined;
      if (inner && !storeInDefinition(w, node, inner)) statement(w, node);
      return undefined;
    }
    case "hash_bang_line":
      w.file.entry = Entry.Program;
      w.ignore(node);
      return undefined;
    case ERROR:
      for (const child of node.namedChildren) {
        if (child.type.endsWith("identifier")) w.guess(child.text, child);
        else declaration(w, child, flags);
      }
      return undefined;
    default:
      if (!w.hooks.some((hooks) => hooks.statement?.(node))) w.block(() => statement(w, node));
      return undefined;
  }
}

function namespace(w: Walk, node: SyntaxNode, flags: Flag): Draft | undefined {
  const name = node.get("name");
  const body = node.get("body");
  if (!name || !body) return undefined;
  const draft = w.define({ name: name.text, kind: Kind.Module, at: name, node, flags: flags | Flag.MembersInScope });
  w.within(draft, () => declarations(w, body));
  return draft;
}

function exportStatement(w: Walk, node: SyntaxNode): Draft | undefined {
  if (w.current === w.file) w.moduleSystem = "esm";
  const declared = node.get("declaration");
  const byDefault = node.find("default");
  const whole = node.find("=");
  if (declared) {
    w.ignore(node);
    const draft = declaration(w, declared, byDefault ? Flag.None : Flag.Exported);
    if (draft) for (const hooks of w.hooks) hooks.exported?.(draft);
    if (draft && byDefault) w.alias("default", w.definition(draft), draft.at, EXPORT_ONLY);
    return draft;
  }
  const keyword = byDefault ?? whole;
  if (!keyword || !node.lastNamed) {
    reexport(w, node);
    return undefined;
  }
  w.ignore(node);
  exportNode(w, byDefault ? "default" : WHOLE_EXPORT, keyword, node, node.lastNamed);
  if (byDefault) w.commonJsExports.delete("default");
  return undefined;
}

function variable(w: Walk, declarator: SyntaxNode, flags: Flag): void {
  const pattern = declarator.get("name");
  const initial = declarator.get("value");
  if (!pattern) return;
  const module = initial && aliasedModule(w, initial, pattern);
  if (module)
    return bindPattern(w, pattern, module, (name, value) => w.alias(name.text, value, name, flags), Use.Import);
  if (pattern.type === "identifier") {
    const draft = defineValue(
      w,
      { name: pattern.text, at: pattern, node: declarator, flags },
      initial,
      declarator.get("type"),
    );
    if (w.current === w.file) w.topLevel.set(draft.name, draft);
    if (initial) for (const hooks of w.hooks) hooks.variable?.(pattern, initial);
    if (flags & Flag.Exported) for (const hooks of w.hooks) hooks.exported?.(draft);
    if (draft.kind === Kind.Value && !declarator.get("type") && declarator.parent?.get("kind")?.type !== "const")
      w.untyped.add(draft);
    return;
  }
  // The names of one pattern share their code, so that is charged to the top level.
  w.charge(declarator, w.current, "body");
  const declared = declarator.get("type") && typeOf(w, declarator.get("type"));
  const value = initial ? expression(w, initial, declared) : UNKNOWN;
  bindPattern(w, pattern, declared ?? value, (name, held) => {
    w.define({ name: name.text, kind: Kind.Value, at: name, flags, value: content(held) });
  });
}

/** What `node` gives, without using it when it is a module. */
export function boundValue(w: Walk, node: SyntaxNode): Expression {
  return aliasedModule(w, node, node) ?? (node.type === "identifier" ? w.name(node.text) : expression(w, node));
}

/** The function inside `memo(forwardRef(() => …))`. */
function wrappedFunction(node: SyntaxNode): SyntaxNode | undefined {
  const first = node.type === "call_expression" ? node.get("arguments")?.firstNamed : undefined;
  const callee = node.get("function");
  if (!first || !callee || !WRAPPER.test((callee.get("property") ?? callee).text)) return undefined;
  return isFunction(first) ? first : wrappedFunction(first);
}

type NamedSpec = Omit<DefinitionSpec, "kind" | "body">;

/** Defines a name by what it is given: a function, a class, an object with members, or any other value. */
export function defineValue(
  w: Walk,
  spec: NamedSpec,
  initial?: SyntaxNode,
  annotation?: SyntaxNode,
  context = UNKNOWN,
): Draft {
  const inner = initial && uncast(initial);
  const cast =
    initial?.type === "as_expression" || initial?.type === "satisfies_expression"
      ? initial.namedChildren[1]
      : undefined;
  const isCode =
    inner && (isFunction(inner) || /^(method_definition|.*function_(declaration|signature))$/.test(inner.type));
  const wrapped = inner && wrappedFunction(inner);
  const kind =
    isCode || wrapped
      ? Kind.Function
      : inner && /^(abstract_)?class(_declaration)?$/.test(inner.type)
        ? Kind.Type
        : Kind.Value;
  const draft = w.define({
    ...spec,
    kind,
    body: kind === Kind.Value ? initial : kind === Kind.Function ? (wrapped ?? inner)?.get("body") : undefined,
  });
  const type = annotation ?? cast;
  const declared = type && w.within(draft, () => typeOf(w, type));
  const wanted = declared ?? context;

  if (wrapped) {
    draft.flags |= Flag.LooseSignature;
    const wrapper = w.within(draft, () => expression(w, inner));
    draft.value = call(wrapper);
    draft.supertypes = [declared ?? wrapper];
  } else if (kind === Kind.Function) {
    if (declared) [draft.flags, draft.supertypes] = [draft.flags | Flag.LooseSignature, [declared]];
    if (onlyWraps(inner!)) draft.flags |= Flag.OnlyWraps;
    functionDefinition(w, draft, inner!, w.self, wanted);
    if (annotation && !inner!.get("return_type")) draft.value = call(declared!);
  } else if (kind === Kind.Type) {
    classDefinition(w, draft, inner!);
  } else if (inner?.type === "object") {
    draft.value = NOTHING;
    if (wanted !== UNKNOWN) draft.supertypes.push(wanted);
    w.within(draft, () => objectMembers(w, draft, inner, wanted));
  } else {
    const value = inner ? (keyText(inner) ?? w.within(draft, () => expression(w, inner, wanted))) : NOTHING;
    draft.value = annotation || initial?.type === "as_expression" ? withText(declared, value) : value;
  }
  return draft;
}

/** An entry is a definition of its own when it holds code or a name; plain data stays part of the object. */
function objectMembers(w: Walk, holder: Draft, object: SyntaxNode, wanted: Expression): void {
  const { self } = w;
  for (const hooks of w.hooks) hooks.object?.(object);
  defineTexts(
    w,
    holder,
    object.namedChildren.filter((entry) => !holdsCode(entry.get("value") ?? entry)),
  );
  for (const entry of object.namedChildren) {
    const key = entry.get("key") ?? entry.get("name") ?? entry;
    const value = entry.get("value") ?? entry;
    const each = wanted === UNKNOWN ? UNKNOWN : content(member(wanted, keyName(key)));
    if (key.type === "computed_property_name") expression(w, key);
    scannedByOption(w, keyName(key), value);
    if (entry.type === "spread_element") {
      if (entry.firstNamed) holder.supertypes.push(expression(w, entry.firstNamed));
    } else if (key.type !== "computed_property_name" && entry.type !== ERROR && holdsCode(value)) {
      w.self = uncast(value).type === "arrow_function" ? self : w.receiver(holder);
      const flags = memberFlags(entry, key) & (Flag.Getter | Flag.Setter);
      defineValue(w, { name: keyName(key), at: key, node: entry, flags }, value, undefined, each);
    } else if (entry.type === "method_definition") {
      closureOf(w, entry, each);
    } else {
      expression(w, value, each);
    }
  }
  w.self = self;
}

const DATA = new Set([
  "string",
  "number",
  "true",
  "false",
  "null",
  "undefined",
  "regex",
  "unary_expression",
  "template_string",
]);

function holdsCode(value: SyntaxNode): boolean {
  if (value.type === "template_string" && value.find("template_substitution")) return looksLikePath(value);
  if (value.type !== "object" && value.type !== "array") return !DATA.has(value.type);
  return value.children.some(
    (entry) => entry.named && holdsCode(entry.type === "pair" ? (entry.get("value") ?? entry) : entry),
  );
}
