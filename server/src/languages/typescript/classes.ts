// Classes and their members.
import { Flag, Kind, Op } from "../../facts/facts";
import { construct, content, type Expression, NOTHING, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { isNamedLikePath } from "../../syntax/text";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { decoratorsAmong, leaveUnexplained, visitDecorator } from "./decorators";
import { expression } from "./expressions";
import { functionDefinition } from "./functions";
import { broken, statements } from "./statements";
import { withText } from "./texts";
import { declaredMember, functionType, mention, typeArgumentsOf, typeOf, typeParametersOf } from "./types";
import { type ClassContext, dottedName, isFunction, keyName, uncast, type Walk } from "./walk";

/** The language itself calls these. */
const CALLED_BY_THE_RUNTIME = new Set(["toString", "toJSON", "valueOf", "then", "toLocaleString", "handleEvent"]);

export function memberFlags(node: SyntaxNode, key: SyntaxNode): Flag {
  let flags = key.type === "private_property_identifier" ? Flag.Private : Flag.None;
  if (key.type === "computed_property_name" || CALLED_BY_THE_RUNTIME.has(key.text)) flags |= Flag.Implicit;
  for (const child of node.children) {
    if (child === key) break;
    if (child.type === "static" || child.type === "static get") flags |= Flag.Static;
    if (child.type === "get" || child.type === "static get") flags |= Flag.Getter | Flag.Implicit;
    if (child.type === "set") flags |= Flag.Setter | Flag.Implicit;
    if (child.type === "accessibility_modifier" && child.text === "private") flags |= Flag.Private;
  }
  return flags;
}

export function localClass(w: Walk, node: SyntaxNode): Expression {
  const name = node.get("name");
  const draft = w.define({
    name: name?.text ?? "class",
    kind: Kind.Type,
    at: name ?? node.children[0]!,
    node,
    flags: Flag.Local,
  });
  classDefinition(w, draft, node);
  return w.definition(draft);
}

function heritage(w: Walk, draft: Draft, node: SyntaxNode): Expression {
  const clauses = node.find("class_heritage");
  const extended = clauses?.find("extends_clause");
  const implemented = clauses?.find("implements_clause");
  const written = extended?.get("value") ?? (implemented ? undefined : clauses?.firstNamed);
  const base = !written ? UNKNOWN : dottedName(written) ? mention(w, written, true) : expression(w, written);
  if (written) draft.supertypes.push(construct(base, [], typeArgumentsOf(w, extended?.get("type_arguments"))));
  for (const type of implemented?.namedChildren ?? []) {
    const supertype = typeOf(w, type);
    if (!w.hooks.some((hooks) => hooks.knowsInterface?.((type.get("name") ?? type).text)))
      draft.supertypes.push(supertype);
  }
  return base;
}

export function classDefinition(w: Walk, draft: Draft, node: SyntaxNode): void {
  const { self, enclosingClass } = w;
  const written = [...node.all("decorator"), ...(node.parent?.all("decorator") ?? [])];
  const decorators = decoratorsAmong(written);
  w.within(draft, () => {
    const ownName = node.type === "class" ? node.get("name") : undefined;
    if (ownName) w.scope.declare(ownName.text, w.definition(draft), { alias: true });
    if (decorators.length > 0 && !w.hooks.some((hooks) => hooks.type?.(draft, decorators))) {
      draft.flags |= Flag.MayRunOnLoad;
      leaveUnexplained(w, draft, decorators);
    }
    for (const decorator of written) visitDecorator(w, draft, decorator);
    draft.typeParameters = typeParametersOf(w, node);
    const context: ClassContext = { type: draft, base: heritage(w, draft, node), decorators, fields: new Map() };
    w.enclosingClass = context;
    members(w, context, node.get("body")?.namedChildren ?? []);
    for (const hooks of w.hooks) hooks.afterType?.(context);
  });
  Object.assign(w, { self, enclosingClass });
}

const isField = ({ type }: SyntaxNode): boolean => type === "public_field_definition" || type === "field_definition";
const keyOf = (node: SyntaxNode): SyntaxNode | undefined => node.get("name") ?? node.get("property");

function members(w: Walk, context: ClassContext, nodes: readonly SyntaxNode[]): void {
  const implemented = new Set(
    nodes.filter(({ type }) => type === "method_definition").map((node) => keyOf(node)?.text),
  );
  // Everything is declared before any code is visited, so that an assignment finds the field it belongs to.
  const visits: (() => void)[] = [];
  let leading: SyntaxNode[] = [];
  for (const node of nodes) {
    const key = keyOf(node);
    if (node.type === "decorator" || (node.type === "method_signature" && implemented.has(key?.text))) {
      leading.push(node);
      continue;
    }
    if (key && (isField(node) || node.type === "method_definition")) {
      visits.push(declareMember(w, context, node, key, [...leading, ...node.all("decorator")]));
    } else if (node.type === "class_static_block") {
      visits.push(() => {
        w.self = content(w.definition(context.type));
        w.block(() => statements(w, node));
      });
    } else if (node.type === ERROR) {
      broken(w, node);
    } else {
      w.self = w.receiver(context.type);
      declaredMember(w, node);
    }
    leading = [];
  }
  for (const visit of visits) visit();
}

/** `attached` are its decorators and overload signatures. */
function declareMember(
  w: Walk,
  context: ClassContext,
  node: SyntaxNode,
  key: SyntaxNode,
  attached: SyntaxNode[],
): () => void {
  const name = keyName(key);
  const [annotation, initial] = [node.get("type"), node.get("value")];
  const code = !isField(node) ? node : initial && isFunction(uncast(initial)) ? uncast(initial) : undefined;
  let flags = memberFlags(node, key) | (attached.length > 0 || annotation ? Flag.LooseSignature : 0);
  if (name === "constructor") flags |= Flag.Constructor;
  const kind = code ? Kind.Function : Kind.Value;
  const draft = w.define({ name, kind, at: key, node, body: code?.get("body") ?? initial, flags, value: NOTHING });
  const decorators = decoratorsAmong(attached);
  const isExplained = w.hooks.some((hooks) => hooks.member?.(draft, decorators, context));
  if ((!isExplained && decorators.length > 0) || (initial && !code)) draft.flags |= Flag.Implicit;
  if (!isExplained && code && !(flags & (Flag.Getter | Flag.Setter))) leaveUnexplained(w, draft, decorators);
  if (attached[0]) draft.extent = { start: Math.min(attached[0].start, node.start), end: node.end };
  // `url: string;` is what the set-up assigns to it.
  const takesText =
    !initial &&
    /^:\s*string$/.test(annotation?.text ?? "") &&
    isNamedLikePath(name) &&
    w.source.includes(`this.${name} = `);
  context.fields.set(name, code || (annotation && !takesText) ? null : draft);
  const properties = name === "constructor" ? parameterProperties(w, context, node) : [];

  return () => {
    const self = (w.self = flags & Flag.Static ? content(w.definition(context.type)) : w.receiver(context.type));
    if (key.type === "computed_property_name") expression(w, key);
    for (const extra of attached) {
      if (extra.type === "decorator") visitDecorator(w, draft, extra);
      else w.charge(extra, draft, "signature");
    }
    const overloads = attached.filter(({ type }) => type === "method_signature");
    if (overloads.length > 0) draft.supertypes = w.within(draft, () => overloads.map((each) => functionType(w, each)));
    if (code) {
      functionDefinition(w, draft, code, self, annotation && typeOf(w, annotation));
      for (const property of properties) {
        property.value =
          draft.parameters.find((given) => given.op === Op.Parameter && given.name === property.name)?.operand ??
          UNKNOWN;
      }
      return;
    }
    if (takesText) return;
    w.within(draft, () => {
      if (!(flags & Flag.Static)) w.runsOnLoad &&= (draft.flags & Flag.Local) !== 0;
      const declared = annotation && typeOf(w, annotation);
      const value = initial && expression(w, initial, declared);
      if (declared ?? (value !== NOTHING && value)) draft.value = withText(declared, value ?? UNKNOWN);
    });
  };
}

function parameterProperties(w: Walk, context: ClassContext, constructor: SyntaxNode): Draft[] {
  return (constructor.get("parameters")?.namedChildren ?? []).flatMap((parameter) => {
    const name = parameter.get("pattern");
    if (!name || !(parameter.find("accessibility_modifier") ?? parameter.find("readonly"))) return [];
    context.fields.set(name.text, null);
    return [w.define({ name: name.text, kind: Kind.Value, at: name })];
  });
}
