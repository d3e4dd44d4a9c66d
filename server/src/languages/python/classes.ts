// Classes.
import { Flag, Kind } from "../../facts/facts";
import { type Expression, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { assignVariable, defineMember, settleAssignments } from "./assignments";
import { applyDecorators, decoratorsOf, isTransparent } from "./decorators";
import { expression } from "./expressions";
import { fixturesIn } from "./fixtures";
import { statements } from "./statements";
import { declareTypeParameters, specialName, typeOf } from "./types";
import { Namespace, type Walk } from "./walk";

/** Bases that call none of a subclass's methods. */
const PASSIVE_BASES = new Set(["object", "ABC", "Generic", "Protocol", "NamedTuple", "TypedDict"]);
const WRITES_A_CONSTRUCTOR = /^(dataclass|define|frozen|mutable|s|attrs)$/;

function heritage(w: Walk, namespace: Namespace, node: SyntaxNode): void {
  const { draft } = namespace;
  const ownParameters = declareTypeParameters(w, node.get("type_parameters"));
  const mentionedVariables = new Map<string, Expression>();
  let ordered: Expression[] = [];
  for (const base of node.get("superclasses")?.namedChildren ?? []) {
    if (base.type === "keyword_argument") {
      expression(w, base);
      continue;
    }
    const name = specialName(w, base.type === "subscript" ? base.children[0] : base);
    const type = w.using({ mentionedVariables }, () => typeOf(w, base));
    if (name === "Protocol") draft.flags |= Flag.Structural;
    // Every class statement that names a metaclass makes one of it.
    if (name === "type" || name === "ABCMeta") draft.flags |= Flag.MayRunOnLoad;
    if (name === "Generic" || name === "Protocol")
      ordered = base.all("subscript").flatMap(({ text }) => mentionedVariables.get(text) ?? []);
    if (!PASSIVE_BASES.has(name)) draft.supertypes.push(type);
    namespace.holdsTests ||= name.endsWith("TestCase");
  }
  draft.typeParameters = [...ownParameters, ...(ordered.length > 0 ? ordered : mentionedVariables.values())];
  for (const variable of mentionedVariables.keys()) namespace.typeVariables.add(variable);
}

/** `whole` is the class with its decorators. */
export function classDefinition(w: Walk, node: SyntaxNode, whole: SyntaxNode): void {
  const name = node.get("name")!;
  const outer = w.namespace;
  // A framework reads a nested class such as `Meta` as it does any attribute.
  const draft: Draft = outer
    ? defineMember(w, name, Kind.Type, outer === w.module ? Flag.None : Flag.Implicit, whole)
    : w.define({ name: name.text, kind: Kind.Type, at: name, node: whole });
  const namespace = new Namespace(draft, fixturesIn(node.get("body")));
  namespace.decorators = decoratorsOf(w, whole);
  if (namespace.decorators.some((each) => each.name === "final")) draft.flags |= Flag.Sealed;
  namespace.holdsTests = name.text.startsWith("Test");
  applyDecorators(w, namespace.decorators, UNKNOWN, draft);
  if (!outer) assignVariable(w, name.text, w.definition(draft));
  w.within(draft, () => {
    heritage(w, namespace, node);
    const bases = node.get("superclasses")?.namedChildren ?? [];
    for (const hooks of w.hooks)
      hooks.type?.(
        draft,
        bases.map((base) => w.qualified(base.type === "subscript" ? base.children[0] : base)),
      );
    w.using({ namespace, enclosingClass: namespace, frame: undefined }, () => statements(w, node.get("body")));
    settleAssignments(w, namespace);
  });
  const constructor = namespace.members.get("__init__");
  if (constructor && !namespace.decorators.every(isTransparent)) constructor.flags |= Flag.LooseSignature;
  // The generated constructor hides the inherited one.
  if (
    !constructor &&
    draft.supertypes.length > 0 &&
    namespace.decorators.some((each) => WRITES_A_CONSTRUCTOR.test(each.name))
  )
    w.define({ name: "__init__", kind: Kind.Value, at: name, parent: draft, flags: Flag.Constructor });
  outer?.members.set(name.text, draft);
}
