// Go's package-level types, values, functions and methods. All are visible to the package's other files.
import { Entry, Flag, Kind, Op, Use } from "../../facts/facts";
import { type Expression, instance, named, record, typeParameter, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { isCalledByLibraries } from "./library-methods";
import { CALL_SIGNATURE } from "./names";
import { assignedValues, functionBody } from "./statements";
import { type Declarations, interfaceMembers, nameOfType, typeOf, typeParametersOf } from "./types";
import type { Walk } from "./walk";

export const specsOf = (node: SyntaxNode): SyntaxNode[] => (node.find("var_spec_list") ?? node).namedChildren;

function structMembers(w: Walk, type: Draft, node: SyntaxNode): void {
  for (const field of node.firstNamed?.namedChildren ?? []) {
    const [written, names, tag] = [field.get("type"), field.all("name"), field.get("tag")];
    // Making a struct makes its fields, and decoding one makes what its tagged fields point to.
    const value = typeOf(w, written, tag ? Use.Call : Use.Value);
    // Encoders read a tag without naming its field.
    if (tag) w.charge(tag, type, "signature");
    if (names.length === 0) type.supertypes.push(value);
    for (const name of names.length > 0 ? names : [nameOfType(written)]) {
      if (!name) continue;
      const own = names.length === 1 ? field : names.length > 1 ? name : undefined;
      w.define({ name: name.text, kind: Kind.Value, at: name, node: own, value, flags: Flag.Sealed });
    }
  }
}

export function typeDeclaration(w: Walk, spec: SyntaxNode): void {
  const [name, written] = [spec.get("name"), spec.get("type")];
  if (!name || !written) return;
  const type = w.define({ name: name.text, kind: Kind.Type, at: name, node: spec, flags: Flag.Exported });
  if (type.flags & Flag.Local) w.scope.declare(name.text, w.definition(type), { alias: true });
  w.within(type, () => {
    w.runsOnLoad = false;
    type.typeParameters = typeParametersOf(w, spec);
    if (spec.type === "type_alias") {
      type.flags |= Flag.TypeAlias;
      type.value = typeOf(w, written, Use.Value);
    } else if (written.type === "struct_type") structMembers(w, type, written);
    else if (written.type === "interface_type") interfaceMembers(w, type, written);
    else {
      // Constants and literals convert to such a type with no text to show it.
      type.flags |= Flag.MayRunOnLoad;
      const underlying = typeOf(w, written);
      if (underlying.op === Op.Function) type.supertypes.push(record([named(CALL_SIGNATURE, underlying)]));
      else if (underlying.op !== Op.Foreign) type.supertypes.push(underlying);
    }
  });
}

export function valueDeclaration(w: Walk, node: SyntaxNode): void {
  let repeated: Draft | undefined;
  for (const spec of specsOf(node)) {
    const drafts = spec.all("name").map((name, position) => {
      // Nothing can read `_`, so its initialiser is there for what it does on load.
      const isEffect = name.text === "_" && node.type === "var_declaration" && !spec.get("type");
      const flags = isEffect ? Flag.Implicit : name.text === "_" ? Flag.None : Flag.Exported;
      return w.define({ name: name.text, kind: Kind.Value, at: name, node: position === 0 ? spec : undefined, flags });
    });
    const [first] = drafts;
    if (!first) continue;
    w.variables.push(first);
    const source = spec.get("value") || spec.get("type") ? first : (repeated ?? first);
    repeated = source;
    w.within(first, () => {
      // `var _ I = (*T)(nil)` only asks the compiler to check.
      if (first.name === "_" && spec.get("type")) w.runsOnLoad = false;
      const type = spec.get("type") && typeOf(w, spec.get("type"), Use.Value);
      const values = assignedValues(w, drafts.length, spec.get("value"));
      for (const [position, draft] of drafts.entries()) draft.value = type ?? values[position] ?? source.value;
    });
    for (const draft of drafts)
      if (draft !== source) w.within(draft, () => w.refer(Use.Value, w.definition(source), draft.at));
  }
}

/** Those of a method, which are masked for the grammar. Their constraints are not read. */
function maskedTypeParameters(w: Walk, node: SyntaxNode, name: SyntaxNode): Expression[] {
  const written = w.source.slice(name.end, node.get("parameters")?.start ?? name.end);
  const outermost = written.slice(1).replaceAll(/\[[^[\]]*\]|\([^()]*\)|\{[^{}]*\}/g, "");
  return (outermost.match(/(?<=(?:^|,)\s*)[\p{L}\d_]+/gu) ?? []).map((each) => {
    const declared = typeParameter(each);
    w.scope.declare(each, declared, { type: true });
    return declared;
  });
}

function define(w: Walk, node: SyntaxNode, name: SyntaxNode, flags: Flag, receiver?: Declarations): Draft {
  const draft = w.define({ name: name.text, kind: Kind.Function, at: name, node, body: node.get("body"), flags });
  w.within(draft, () => {
    draft.typeParameters = receiver ? maskedTypeParameters(w, node, name) : typeParametersOf(w, node);
    [draft.parameters, draft.value] = functionBody(w, node, receiver);
  });
  return draft;
}

export function functionDeclaration(w: Walk, node: SyntaxNode): void {
  const name = node.get("name");
  if (!name) return;
  const runsFirst = name.text === "init" || name.text === "TestMain";
  const draft = define(w, node, name, runsFirst ? Flag.Implicit : Flag.Exported);
  if (name.text === "main" && w.notes.packageName === "main") draft.entry = Entry.Program;
}

/**
 * `contracts` has, by type, the interfaces and embedded types of other packages that the file shows it to have.
 * When those are a library's, the library may call any exported method.
 */
export function methodDeclaration(
  w: Walk,
  node: SyntaxNode,
  extensions: Map<string, Draft>,
  contracts: ReadonlyMap<string, Expression[]>,
): void {
  const [name, receiver] = [node.get("name"), node.get("receiver")?.firstNamed];
  const typeName = nameOfType(receiver?.get("type"));
  if (!name || !receiver || !typeName) return;
  const names = typeName.parent?.get("type_arguments")?.namedChildren.map(({ text }) => text) ?? [];
  const isExported = /^\p{Lu}/u.test(name.text);
  const key = [typeName.text, isExported, ...names].join();
  let extension = extensions.get(key);
  if (!extension) {
    extension = w.define({ name: typeName.text, kind: Kind.Extension, at: typeName, value: w.name(typeName.text) });
    extension.typeParameters = names.map((each) => typeParameter(each, UNKNOWN));
    if (isExported) extension.supertypes = contracts.get(typeName.text) ?? [];
    extensions.set(key, extension);
  }
  const { typeParameters } = extension;
  w.within(extension, () => {
    for (const each of typeParameters) w.scope.declare(each.name, each, { type: true });
    const self = instance(w.name(typeName.text), typeParameters);
    // An outer type's method hides an embedded one, but never overrides it.
    const flags = Flag.Sealed | (isCalledByLibraries(name.text) ? Flag.Implicit : Flag.None);
    define(w, node, name, flags, [[receiver.get("name")?.text ?? "_", self]]);
  });
}
