// Functions, methods in and out of line, their prototypes, and the tests that macros declare.
import { Entry, Flag, Kind, Use } from "../../facts/facts";
import { instance, member, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { argumentsOf, expression } from "./expressions";
import { type Declarator, type Name, nameOf, parametersOf, typeOf } from "./types";
import type { Walk } from "./walk";

const TEST_MACRO = /^((TYPED_)?TEST(_[FP])?|(\w+_)?TEST_CASE(_\w+)?|SCENARIO(_METHOD)?|Test|START_TEST)$/;
const TAKES_FIXTURE = /_[FP]$|^TYPED_|_METHOD$|_FIXTURE$/;

export const hasSpecifier = (node: SyntaxNode, word: string): boolean =>
  node.children.some(
    (child) => child.type === word || (child.type.endsWith("_specifier") && child.children[0]?.type === word),
  );

/** Visits a definition that is written as `Type::name`, inside an extension of that type. */
export function outOfLine(w: Walk, { path, at }: Name, visit: () => void): void {
  const qualifier = path.slice(0, -1).filter(Boolean);
  const name = qualifier.at(-1);
  if (name === undefined) return visit();
  const outer = qualifier.length > 1 ? [w.lookUp(qualifier.slice(0, -1), true)] : [];
  const value = w.lookUp(qualifier, true);
  w.inNamespace(qualifier.slice(0, -1), at, () => {
    const extension = w.define({ name, kind: Kind.Extension, at, value });
    const classes = [w.receiver(extension), ...outer, ...w.classes];
    // The qualifier may as well be a namespace.
    w.using({ classes, namespace: [...w.namespace, name] }, () => w.within(extension, visit));
  });
}

function flagsOf(w: Walk, node: SyntaxNode, signature: SyntaxNode, name: string, hasBody: boolean): Flag {
  const holder = w.current;
  let flags = hasBody ? Flag.None : Flag.Abstract;
  if (/^(~|operator\b)/.test(name)) flags |= Flag.Implicit;
  if (holder.kind === Kind.Module) {
    // An argument's type, or a directive in a header, may bring it into scope.
    return w.namespace.length > 0 && name !== "main" ? flags | Flag.Global : flags;
  }
  if (name === holder.name) return flags | Flag.Constructor;
  if (hasSpecifier(node, "static")) return flags | Flag.Static;
  if (signature.find("virtual_specifier")) return flags | Flag.Override;
  // Out of line, the declaration in the class says whether it is virtual.
  return hasSpecifier(node, "virtual") || holder.supertypes.length > 0 ? flags : flags | Flag.Sealed;
}

function initializers(w: Walk, list: SyntaxNode | undefined): void {
  for (const entry of list?.namedChildren ?? []) {
    if (!entry.firstNamed) continue;
    const { path, at } = nameOf(entry.firstNamed);
    const given = argumentsOf(w, entry.lastNamed);
    // A parameter often has the name of the field that it fills.
    const isShadowed = path.length === 1 && w.scope.find(path[0]!);
    w.refer(Use.Call, isShadowed ? member(w.classes[0] ?? UNKNOWN, at.text) : w.lookUp(path), at, given);
  }
}

export function functionDeclaration(w: Walk, node: SyntaxNode, declarator: Declarator): void {
  const [signature, written] = [declarator.function!, nameOf(declarator.name!)];
  const name = written.path.at(-1)!;
  const body = node.get("body") ?? node.find("try_statement");
  const { template } = w;
  w.template = undefined;
  outOfLine(w, written, () => {
    const flags = flagsOf(w, node, signature, name, body !== undefined);
    const spec = { name, kind: Kind.Function, at: written.at, node: template?.node ?? node, body, flags };
    const draft = w.declare(spec, hasSpecifier(node, "static") || name === "main");
    draft.typeParameters = template?.parameters ?? [];
    if (name === "main" && w.current.kind === Kind.Module) {
      draft.entry = Entry.Program;
      w.file.flags |= Flag.Test;
    }
    w.within(draft, () => {
      draft.parameters = parametersOf(w, signature.get("parameters"), (value) => expression(w, value));
      const result = typeOf(w, signature.find("trailing_return_type")?.lastNamed ?? node.get("type"));
      draft.value = declarator.holding(result);
      const list = node.find("field_initializer_list");
      if (list) w.charge(list, draft, "body");
      initializers(w, list);
      expression(w, body);
    });
  });
}

/** `MACRO(arguments) { body }`: a test, or some other function that the macro declares and registers. */
export function macroFunction(w: Walk, head: SyntaxNode, at: SyntaxNode, list: SyntaxNode, body: SyntaxNode): void {
  const isTest = TEST_MACRO.test(at.text);
  const words = list.namedChildren.map(({ text }) => text);
  const title = words.find((word) => word.startsWith('"'))?.slice(1, -1) ?? words.join(".");
  const flags = Flag.Implicit | (isTest ? Flag.Test | Flag.TestCode : Flag.Unnamed);
  const draft = w.define({
    name: title || at.text,
    kind: Kind.Function,
    at,
    node: head,
    body,
    flags: flags | Flag.OutwardOnly,
  });
  draft.extent = { start: head.start, end: body.end };
  if (isTest) w.file.flags |= Flag.Test;
  w.within(draft, () => {
    w.refer(Use.Value, w.lookUp([at.text]), at);
    const fixture = isTest && TAKES_FIXTURE.test(at.text) ? list.firstNamed : undefined;
    const type = fixture && w.lookUp(fixture.text.split("::"), true);
    if (type) w.refer(Use.Call, type, fixture);
    w.using({ classes: type ? [instance(type)] : w.classes }, () => expression(w, body));
  });
}
