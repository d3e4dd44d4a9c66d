// Kotlin's classes, interfaces, objects and type aliases: their place in the hierarchy, and their constructors.
import { Flag, Kind, ParameterFlag, Use } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import {
  construct,
  type Expression,
  foreign,
  instance,
  named,
  parameter,
  record,
  spread,
  UNKNOWN,
} from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { flagsOfAnnotatedType, isInjected, isTestName, marksTest } from "../jvm/annotations";
import { arrayOf, type JvmWalk } from "../jvm/walk";
import { argumentsOf } from "./calls";
import { expression } from "./expressions";
import { accessOf, functionDeclaration, type Home, initialise, propertyDeclaration } from "./members";
import { declareReceiver, nameOf } from "./names";
import { component } from "./prelude";
import {
  after,
  annotationsOf,
  hasModifier,
  parametersOf,
  typeIn,
  typeOf,
  typeParametersOf,
  visitAnnotations,
} from "./types";

const SINGLETON = Flag.MembersInScope | Flag.MayRunOnLoad;

/** The entries after a class's colon, each with its type and perhaps arguments or a delegate. */
const supertypeEntries = (node: SyntaxNode): SyntaxNode[] =>
  (node.find("delegation_specifiers")?.namedChildren ?? []).map(
    (entry) => entry.find("constructor_invocation") ?? entry.find("explicit_delegation") ?? entry,
  );

function construction(w: JvmWalk, type: Expression, at: SyntaxNode, list: SyntaxNode | undefined): void {
  w.refer(
    Use.Call,
    type,
    at,
    argumentsOf(w, list, (plain) => construct(type, plain)),
  );
}

function primaryConstructor(w: JvmWalk, node: SyntaxNode, type: Draft): [Draft, others: Expression[]] {
  const header = node.find("primary_constructor");
  if (!header) return [type, []];
  const list = header.find("class_parameters");
  const at = header.find("constructor") ?? list?.children[0] ?? header;
  const draft = w.define({
    name: type.name,
    kind: Kind.Function,
    at,
    node: header,
    flags: accessOf(header) | Flag.Constructor,
  });
  const isSupplied = type.flags & Flag.Implicit || isInjected(annotationsOf(header));
  draft.parameters = w.within(draft, () =>
    parametersOf(w, list, hasModifier(header, "actual"), isSupplied ? Use.Value : Use.Type),
  );
  const nodes = list?.children.filter((each) => each.type === "class_parameter" && each.find("identifier")) ?? [];
  const others = draft.parameters.flatMap(({ name, operand, extra }, position) => {
    const [declared, value] = [nodes[position]!, extra & ParameterFlag.Rest ? arrayOf(operand!) : operand!];
    if (!declared.find("val") && !declared.find("var")) return parameter(name, value, ParameterFlag.None);
    w.define({ name, kind: Kind.Value, at: declared.find("identifier")!, value, flags: accessOf(declared) });
    return [];
  });
  if (hasModifier(node, "data")) {
    const optional = draft.parameters.map(({ name, operand }) => parameter(name, operand!, ParameterFlag.Optional));
    w.generate("copy", type, optional, instance(w.definition(type), type.typeParameters));
    type.supertypes.push(record(optional.map(({ operand }, position) => named(component(position + 1), operand!))));
  }
  return [draft, others];
}

function secondaryConstructor(w: JvmWalk, node: SyntaxNode, { context: { type, base } }: Home): void {
  const [at, body] = [node.find("constructor") ?? node, node.find("block")];
  const draft = w.define({
    name: type.name,
    kind: Kind.Function,
    at,
    node,
    body,
    flags: accessOf(node) | Flag.Constructor,
  });
  w.within(draft, () => {
    visitAnnotations(w, node);
    draft.parameters = parametersOf(w, node.find("function_value_parameters"), hasModifier(node, "actual"));
    const delegation = node.find("constructor_delegation_call");
    const target = delegation?.find("this") ? w.definition(type) : base;
    construction(w, target, delegation?.children[0] ?? at, delegation?.find("value_arguments"));
    expression(w, body);
  });
}

function enumEntry(w: JvmWalk, node: SyntaxNode, enumType: Draft): void {
  const [at, body] = [node.find("identifier"), node.find("class_body")];
  if (!at) return;
  const entry = w.enumConstant(nameOf(at), at, node, enumType, body !== undefined, (type) =>
    construction(w, type, at, node.find("value_arguments")),
  );
  if (body) classBody(w, node, entry, true);
}

/** A plain companion's members are static members of its class. One with supertypes is an object inside the class. */
function companion(w: JvmWalk, node: SyntaxNode, home: Home): void {
  const at = node.get("name") ?? node.find("companion") ?? node;
  const [name, { type }] = [node.get("name")?.text ?? "Companion", home.context];
  if (node.find("delegation_specifiers")) {
    const object = w.define({ name, kind: Kind.Type, at, node, flags: SINGLETON });
    type.supertypes.push(record([spread(instance(w.definition(object)))]));
    return void classBody(w, node, object, true);
  }
  w.ignore(node);
  w.define({ name, kind: Kind.Alias, at, value: w.definition(type) });
  members(w, node, { ...home, isStatic: true, isSingleton: true, parameters: [] }, type);
}

/** `initialiser` is what `init` blocks are part of. */
function members(w: JvmWalk, node: SyntaxNode, home: Home, initialiser: Draft): void {
  function visit(part: SyntaxNode): unknown {
    switch (part.type) {
      case "function_declaration":
        return functionDeclaration(w, part, home);
      case "property_declaration":
        return propertyDeclaration(w, part, home);
      case "secondary_constructor":
        return secondaryConstructor(w, part, home);
      case "companion_object":
        return companion(w, part, home);
      case "enum_entry":
        return enumEntry(w, part, home.context.type);
      case "anonymous_initializer":
        w.charge(part, initialiser, "body");
        return initialise(w, initialiser, home, () => w.closure(() => expression(w, part.find("block"))));
      case ERROR:
        return w.broken(part, visit, methodKey);
      default:
        return w.block(() => expression(w, part));
    }
  }
  const body = node.find("class_body") ?? node.find("enum_class_body");
  for (const part of body?.children ?? []) {
    if (part.named) visit(part);
    else w.ignore(part);
  }
  for (const part of node.children) if (part.type === ERROR) visit(part);
}

/** Visits everything of a class or object but its name. */
function classBody(w: JvmWalk, node: SyntaxNode, type: Draft, isSingleton: boolean): Home["context"] {
  return w.block(() => {
    const entries = supertypeEntries(node);
    const written = w.inHeaderOf(type, () => {
      type.typeParameters = typeParametersOf(w, node);
      return entries.map((entry) => typeOf(w, typeIn(entry)));
    });
    type.supertypes.push(...written);
    if (hasModifier(node, "enum")) type.supertypes.push(foreign("Enum", [instance(w.definition(type))]));
    const base =
      written[
        Math.max(
          entries.findIndex((entry) => entry.find("value_arguments")),
          0,
        )
      ]?.operand ?? UNKNOWN;
    return w.inClass(type, base, (context) => {
      visitAnnotations(w, node);
      const [initialiser, parameters] = primaryConstructor(w, node, type);
      const home = { context, isStatic: false, isSingleton, parameters };
      initialise(w, initialiser, home, () => {
        for (const entry of entries) {
          if (entry.find("value_arguments"))
            construction(w, base, typeIn(entry) ?? entry, entry.find("value_arguments"));
          else expression(w, after(entry, "by"));
        }
      });
      declareReceiver(w, w.receiver(type), type.name);
      members(w, node, home, initialiser);
    });
  });
}

export function classDeclaration(w: JvmWalk, node: SyntaxNode): void {
  const at = node.get("name");
  if (!at) return;
  const [name, annotations, isObject] = [nameOf(at), annotationsOf(node), node.type === "object_declaration"];
  const isAbstract =
    node.find("interface") !== undefined ||
    ["abstract", "sealed", "annotation"].some((word) => hasModifier(node, word));
  const traits =
    (isObject ? SINGLETON : Flag.MembersInScope) | (isAbstract ? Flag.None : flagsOfAnnotatedType(annotations));
  const type = w.define({ name, kind: Kind.Type, at, node, flags: (accessOf(node) & Flag.Exported) | traits });
  if (type.flags & Flag.Local && w.current.kind !== Kind.Type)
    w.scope.declare(name, w.definition(type), { alias: true });
  // Java's name for the object.
  if (isObject) w.define({ name: "INSTANCE", kind: Kind.Alias, at, value: w.definition(type), parent: type });
  const context = classBody(w, node, type, isObject);
  if (node.find("fun")) w.offerAsLambda(context);
  // Kotest's tests are calls in a class that extends one of its styles.
  const bases = node.find("delegation_specifiers")?.text;
  const mayInheritTests =
    bases !== undefined &&
    type.parent === w.file &&
    (isTestName(name) || /^[\w.]*(Spec|Spek|Test|TestCase|TestBase)\b/.test(bases));
  if (!isAbstract && (context.hasTests || marksTest(annotations) || mayInheritTests)) w.file.flags |= Flag.Test;
}

export function objectLiteral(w: JvmWalk, node: SyntaxNode): Expression {
  return w.closure(() => {
    const type = w.define({ name: "object", kind: Kind.Type, at: node.children[0]!, flags: Flag.MembersInScope });
    classBody(w, node, type, false);
    return instance(w.definition(type));
  });
}

export function typeAlias(w: JvmWalk, node: SyntaxNode): void {
  const at = node.find("identifier");
  if (!at) return;
  const alias = w.define({ name: nameOf(at), kind: Kind.Type, at, node, flags: accessOf(node) | Flag.TypeAlias });
  w.initialiser(alias, false, () => {
    alias.typeParameters = typeParametersOf(w, node);
    // Calling the alias makes the type.
    alias.value = typeOf(w, after(node, "="), Use.Value);
  });
}
