// Kotlin's functions and properties, at the top level, in a class or inside a function.
import { Entry, Flag, Kind, RECEIVER_TYPE, Use } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import {
  ANY_ARGUMENTS,
  call,
  content,
  type Expression,
  NOTHING,
  typeParameter,
  UNKNOWN,
} from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { isInjected, marksTest, runsUnnamed } from "../jvm/annotations";
import { renamedKey } from "../jvm/rules";
import type { ClassContext, JvmWalk } from "../jvm/walk";
import { expression } from "./expressions";
import { declareReceiver, methodOf, nameOf } from "./names";
import {
  after,
  annotationsOf,
  hasModifier,
  parametersOf,
  receiverTypeIn,
  typeIn,
  typeOf,
  typeParametersOf,
  visitAnnotations,
} from "./types";

/** Where a member is declared. */
export interface Home {
  context: ClassContext;
  /** It is a companion's, and counts as a static member of the class. */
  isStatic: boolean;
  /** Its initialisers run on load: it is an object's or a companion's. */
  isSingleton: boolean;
  /** The primary constructor's parameters that are not properties, which initialisers see. */
  parameters: readonly Expression[];
}

export function accessOf(node: SyntaxNode, home?: Home): Flag {
  const access = hasModifier(node, "private") ? Flag.Private : Flag.Exported;
  return (
    access | (home?.isStatic ? Flag.Static : Flag.None) | (hasModifier(node, "override") ? Flag.Override : Flag.None)
  );
}

/** Declares the type parameters and the receiver, whose type becomes the last type parameter. */
function genericsOf(w: JvmWalk, node: SyntaxNode, label: string): Expression[] {
  const [typeParameters, written] = [typeParametersOf(w, node), receiverTypeIn(node)];
  if (!written) return typeParameters;
  const receiver = typeOf(w, written);
  declareReceiver(w, receiver, label);
  return [...typeParameters, typeParameter(RECEIVER_TYPE, receiver)];
}

/** Visits the parameters and body of a function or an accessor. */
export function functionBody(
  w: JvmWalk,
  node: SyntaxNode,
  declared?: Expression,
): [parameters: Expression[], result: Expression] {
  const inheritsDefaults = hasModifier(node, "override") || hasModifier(node, "actual");
  const parameters = parametersOf(w, node.find("function_value_parameters"), inheritsDefaults);
  const written = after(node, ":");
  const result = written ? typeOf(w, written) : declared;
  const [body, outer] = [node.find("function_body"), w.expectedResult];
  w.expectedResult = result ?? UNKNOWN;
  const value = expression(w, body?.lastNamed, result);
  for (const part of [...node.children, ...(body?.children.slice(0, -1) ?? [])])
    if (part.type === ERROR) expression(w, part);
  w.expectedResult = outer;
  return [parameters, result ?? (body?.find("=") ? content(value) : NOTHING)];
}

export function functionDeclaration(w: JvmWalk, node: SyntaxNode, home?: Home): void {
  const [at, body] = [node.get("name"), node.find("function_body")];
  if (!at) return;
  const [name, annotations] = [nameOf(at), annotationsOf(node)];
  const isImplicit =
    hasModifier(node, "operator") || runsUnnamed(hasModifier(node, "override") ? name : "", annotations, true);
  let flags = accessOf(node, home) | (isImplicit ? Flag.Implicit : Flag.None);
  if (!body && !hasModifier(node, "external")) flags |= Flag.Abstract;
  const draft = w.define({ name, kind: Kind.Function, at, node, body, flags });
  if (name === "main" && (!home || home.isSingleton)) draft.entry = Entry.Program;
  if (home) home.context.methods.push(draft);
  else if (draft.flags & Flag.Local) w.scope.declare(methodKey(name), w.definition(draft), { alias: true });
  const javaName = /@JvmName\("(\w+)"\)/.exec(w.source.slice(node.start, at.start))?.[1];
  if (javaName && javaName !== name)
    w.define({
      name: renamedKey(javaName),
      kind: Kind.Alias,
      at,
      value: w.definition(draft),
      flags: Flag.Exported | Flag.OutwardOnly,
    });
  if (marksTest(annotations) && home) home.context.hasTests = true;
  else if (marksTest(annotations)) w.file.flags |= Flag.Test;
  w.within(draft, () => {
    w.initialisesFile(at);
    visitAnnotations(w, node);
    draft.typeParameters = genericsOf(w, node, name);
    [draft.parameters, draft.value] = functionBody(w, node);
  });
}

/** The value of a property that is declared `by` something. */
export function delegated(w: JvmWalk, node: SyntaxNode): Expression {
  const [delegate, given] = [expression(w, node.lastNamed), ANY_ARGUMENTS];
  const [getter] = ["getValue", "setValue", "provideDelegate"]
    .map((name) => methodOf(w, delegate, name, given, true))
    .map((target) => {
      w.refer(Use.Call, target, node.children[0]!, given);
      return target;
    });
  return call(getter!, given);
}

/** Visits an initialiser, with the primary constructor's parameters in scope. */
export function initialise<T>(w: JvmWalk, draft: Draft, home: Home | undefined, visit: () => T): T {
  return w.initialiser(draft, home?.isSingleton ?? true, () => {
    for (const { name, operand } of home?.parameters ?? []) w.scope.declare(name, operand);
    return visit();
  });
}

/** A property with accessors of its own is a getter, and perhaps a setter; any other is a value. */
export function propertyDeclaration(w: JvmWalk, node: SyntaxNode, home?: Home): void {
  const variable = node.find("variable_declaration");
  const at = variable?.find("identifier");
  if (!at) return;
  const [name, annotations] = [nameOf(at), annotationsOf(node)];
  const [getter, setter] = ["getter", "setter"].map((type) =>
    node.find(type)?.find("function_body") ? node.find(type) : undefined,
  );
  const [initial, delegate] = [after(node, "="), node.find("property_delegate")];
  const isComputed = Boolean(getter ?? setter);
  const runsWhenMade = home && !home.isSingleton && (initial || (delegate && !/^by\s+lazy\b/.test(delegate.text)));
  let flags = accessOf(node, home) | (runsWhenMade || runsUnnamed("", annotations, false) ? Flag.Implicit : Flag.None);
  if (isComputed) flags |= Flag.Getter;
  const draft = w.define({ name, kind: isComputed ? Kind.Function : Kind.Value, at, node, body: getter, flags });

  w.within(draft, () => {
    if (!hasModifier(node, "const") && (isComputed || !home || home.isSingleton)) w.initialisesFile(at);
    visitAnnotations(w, node);
    draft.typeParameters = genericsOf(w, node, name);
    const written = typeIn(variable) && typeOf(w, typeIn(variable), isInjected(annotations) ? Use.Value : Use.Type);
    const value = initialise(w, draft, home, () =>
      delegate ? delegated(w, delegate) : expression(w, initial, written),
    );
    draft.value = written ?? content(value);
    w.declare("field", draft.value);
    if (getter) draft.value = functionBody(w, getter, written)[1];
    if (!setter) return;
    // It is written inside the property, but is the class's member as the getter is.
    const place = { at: setter.find("set") ?? setter, parent: draft.parent, hoisted: !(draft.flags & Flag.Local) };
    const writer = w.define({
      name,
      kind: Kind.Function,
      ...place,
      node: setter,
      body: setter.find("function_body"),
      flags: accessOf(node, home) | Flag.Setter,
    });
    w.within(writer, () => {
      w.declare(setter.find("identifier")?.text ?? "value", draft.value);
      expression(w, setter.find("function_body"));
    });
  });
}
