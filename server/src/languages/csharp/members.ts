// The members of C#'s types: methods, constructors, operators, properties and fields.
import { Entry, Flag, Kind, ParameterFlag, Use } from "../../facts/facts";
import { construct, expected, type Expression, parameter, UNKNOWN, unwrap } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { argumentsOf } from "./calls";
import { attributesOf, expression } from "./expressions";
import { AWAITED, extensionKey, INDEXER } from "./names";
import { elementOf, typeOf, typeParametersOf } from "./types";
import { hasModifier, type TypeContext, type Walk } from "./walk";

/** xUnit, NUnit and MSTest. */
const TEST_ATTRIBUTE = /(Fact|Theory|TestMethod)$|^Test(Case(Source)?)?$/;
/** They tell the compiler or an analyser something, and make nobody call what they are on. */
const PASSIVE_ATTRIBUTE =
  /^(Obsolete|Debugger\w+|MethodImpl|Pure|SuppressMessage|\w*SuppressMessage|EditorBrowsable|Exclude\w+|Conditional|Requires\w+|\w*Null\w*|DoesNotReturn|Serializable|Flags)$/;
/** The language's own statements call these. */
const CALLED_BY_STATEMENTS =
  /^(ToString|Equals|GetHashCode|Dispose(Async)?|Get(Async)?Enumerator|GetAwaiter|Deconstruct|MoveNext)$/;

export const isActiveAttribute = (name: string): boolean => !PASSIVE_ATTRIBUTE.test(name);

/** Declares them in the current scope. `supplied` types those that have no written type. */
export function parametersOf(
  w: Walk,
  node: SyntaxNode,
  supplied: (at: number) => Expression = () => UNKNOWN,
): Expression[] {
  const list = node.get("parameters") ?? node.find("parameter_list");
  const written =
    list?.type === "implicit_parameter" ? [list] : (list?.children.filter(({ type }) => type === "parameter") ?? []);
  // The grammar puts the type and name of a `params` array in the list itself.
  return [...written, ...(list?.get("name") ? [list] : [])].map((each, at) => {
    const name = (each.get("name") ?? each).text;
    const holds = each.get("type") ? typeOf(w, each.get("type")) : supplied(at);
    const isOptional = each !== list && each.find("=") !== undefined;
    if (isOptional) expression(w, each.children.at(-1));
    w.scope.declare(name, holds);
    const isRest = each === list && each.type !== "implicit_parameter";
    return parameter(
      name,
      isRest ? elementOf(holds) : holds,
      isRest ? ParameterFlag.Rest : isOptional ? ParameterFlag.Optional : ParameterFlag.None,
    );
  });
}

/** Returns the value of a body that is one expression. */
export function functionBody(w: Walk, node: SyntaxNode, result: Expression): Expression {
  const outer = w.expectedResult;
  w.expectedResult = hasModifier(node, "async") ? unwrap(result, AWAITED) : result;
  for (const part of node.children) if (part.type === ERROR) expression(w, part);
  const value = expression(w, node.get("body") ?? node.find("block"), w.expectedResult);
  w.expectedResult = outer;
  return value;
}

function accessOf(node: SyntaxNode, { isInterface }: TypeContext): Flag {
  const isVirtual = isInterface || hasModifier(node, "virtual", "abstract", "override");
  return (
    (hasModifier(node, "static", "const") ? Flag.Static : 0) |
    (isVirtual ? 0 : Flag.Sealed) |
    (hasModifier(node, "override") ? Flag.Override : 0) |
    // The other parts of a partial type see what is private.
    (hasModifier(node, "private") && !hasModifier(node.parent?.parent ?? node, "partial") ? Flag.Private : 0)
  );
}

function noteAttributes(w: Walk, node: SyntaxNode, draft: Draft): void {
  const attributes = attributesOf(w, node);
  if (attributes.some((name) => TEST_ATTRIBUTE.test(name))) w.file.flags |= Flag.Test;
  if (attributes.some(isActiveAttribute)) draft.flags |= Flag.Implicit;
}

/** What the members of an `extension<T>(List<T> items)` block share. */
interface Extended {
  typeParameters: readonly Expression[];
  receiver: Expression;
}

/** An instance method in it is an extension method. Uses of its other members are not followed, and they say so. */
export function extensionBlock(w: Walk, node: SyntaxNode, context: TypeContext): void {
  w.block(() => {
    const typeParameters = typeParametersOf(w, node);
    const written = node.find("receiver_parameter");
    const [name, type] = [written?.get("name")?.text ?? "", typeOf(w, written?.get("type"))];
    w.scope.declare(name, type);
    const extended = { typeParameters, receiver: parameter(name, type, ParameterFlag.None) };
    for (const each of node.find("extension_body")?.namedChildren ?? []) {
      if (each.type === ERROR) expression(w, each);
      else if (each.type === "method_declaration" && !hasModifier(each, "static")) method(w, each, context, extended);
      else {
        const draft = (each.type === "property_declaration" ? property : method)(w, each, context);
        if (draft) w.decorateUnexplained(draft, UNKNOWN, draft.at);
      }
    }
  });
}

export function method(w: Walk, node: SyntaxNode, context: TypeContext, extended?: Extended): Draft | undefined {
  const at = node.get("name") ?? node.get("operator") ?? node.find("operator");
  if (!at) return undefined;
  const isOrdinary = node.type === "method_declaration";
  const name = node.get("name")
    ? (node.type === "destructor_declaration" ? "~" : "") + at.text
    : `operator ${(node.get("operator") ?? node.get("type") ?? at).text}`;
  let flags = accessOf(node, context) | (node.get("body") ? 0 : Flag.Abstract) | (extended ? Flag.Static : 0);
  if (node.type === "constructor_declaration" && !(flags & Flag.Static)) flags |= Flag.Constructor;
  else if (!isOrdinary || CALLED_BY_STATEMENTS.test(name)) flags |= Flag.Implicit;
  // A partial method's declaration is only a promise of its other half.
  if (flags & Flag.Abstract && hasModifier(node, "partial") && !node.find("attribute_list")) return undefined;
  const draft = w.define({ name, kind: Kind.Function, at, node, body: node.get("body"), flags });
  if (name === "Main" && flags & Flag.Static) draft.entry = Entry.Program;
  const first = node.get("parameters")?.firstNamed;
  if (extended || (first && hasModifier(first, "this"))) {
    w.define({
      name: extensionKey(name),
      kind: Kind.Alias,
      at,
      flags: Flag.Exported,
      value: w.definition(draft),
      parent: w.file,
    });
  }
  w.within(draft, () => {
    noteAttributes(w, node, draft);
    draft.typeParameters = [...(extended?.typeParameters ?? []), ...typeParametersOf(w, node)];
    draft.parameters = [...(extended ? [extended.receiver] : []), ...parametersOf(w, node)];
    draft.value = typeOf(w, node.get("returns") ?? node.get("type"));
    for (const hooks of w.hooks) hooks.declaration?.(node, draft);
    // Only an attribute can have made it implicit since.
    if (draft.flags & ~flags & Flag.Implicit && !draft.entry) w.decorateUnexplained(draft, UNKNOWN, at);
    const initializer = node.find("constructor_initializer");
    if (flags & Flag.Constructor) {
      const target = initializer?.find("this") ? context.itself : context.base;
      if (initializer) w.charge(initializer, draft, "body");
      const given = argumentsOf(w, initializer?.find("argument_list"), (plain) =>
        expected(construct(target, plain), plain.length),
      );
      w.refer(initializer ? Use.Call : Use.Type, target, initializer?.children[1] ?? at, given);
    }
    functionBody(w, node, draft.value);
  });
  return draft;
}

const declaresField = ({ type, text }: SyntaxNode): boolean => type === "field_declaration" && /\sfield\b/.test(text);

/** A property with code is a function that reading or writing it calls. */
export function property(w: Walk, node: SyntaxNode, context: TypeContext): Draft | undefined {
  const at = node.get("name") ?? node.find("this");
  if (!at) return undefined;
  const [accessors, value] = [node.get("accessors"), node.get("value")];
  const hasCode =
    value?.type === "arrow_expression_clause" || accessors?.namedChildren.some((accessor) => accessor.get("body"));
  const flags = accessOf(node, context) | (hasCode ? Flag.Getter : 0) | (hasCode || value ? Flag.Implicit : 0);
  const draft = w.define({
    name: node.get("name")?.text ?? INDEXER,
    kind: hasCode ? Kind.Function : Kind.Value,
    at,
    node,
    body: accessors ?? value,
    flags,
  });
  w.within(draft, () => {
    noteAttributes(w, node, draft);
    parametersOf(w, node);
    draft.value = typeOf(w, node.get("type"));
    w.scope.declare("value", draft.value);
    // Before C# 14, `field` could only be a member of that name.
    if (/\bfield\b/.test(node.text) && !node.parent?.children.some(declaresField))
      w.scope.declare("field", draft.value);
    for (const accessor of accessors?.namedChildren ?? []) functionBody(w, accessor, draft.value);
    expression(w, value, draft.value);
  });
  return draft;
}

export function fields(w: Walk, node: SyntaxNode, context: TypeContext): void {
  const declaration = node.find("variable_declaration");
  const declarators = declaration?.children.filter(({ type }) => type === "variable_declarator") ?? [];
  for (const declarator of declarators) {
    const at = declarator.get("name") ?? declarator;
    const value = declarator.find("=") && declarator.children.at(-1);
    const flags = accessOf(node, context) | (value ? Flag.Implicit : 0);
    const draft = w.define({
      name: at.text,
      kind: Kind.Value,
      at,
      node: declarators.length === 1 ? node : declarator,
      flags,
    });
    w.within(draft, () => {
      noteAttributes(w, node, draft);
      draft.value = typeOf(w, declaration!.get("type"));
      expression(w, value, draft.value);
    });
  }
}
