// Functions, methods and lambdas.
import { Flag, Kind, Op, ParameterFlag, ReferenceFlag } from "../../facts/facts";
import {
  closure,
  content,
  type Expression,
  foreign,
  NOTHING,
  parameter,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import { isText } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";
import { bindName, defineMember } from "./assignments";
import { applyDecorators, type Decorator, decoratorsOf, isTransparent } from "./decorators";
import { expression } from "./expressions";
import { askForFixture, defineFixture, fixtureAmong } from "./fixtures";
import { defineServedNames } from "./module-getattr";
import { columnsOf, referToCells } from "./parametrize";
import { statements } from "./statements";
import { declareTypeParameters, typeOf } from "./types";
import { elementOf, Frame, isDocstring, type Method, STRING, type Walk } from "./walk";

/** Libraries call these on anything that has them, with no base class to show it. */
const DUCK_TYPED =
  /^(read(line|lines|into)?|write(lines)?|flush|close|seek|tell|fileno|isatty|(read|writ|seek)able|keys|filter)$/;
const RUN_BY_A_CLASS_STATEMENT = /^__(init_subclass|class_getitem|set_name|prepare)__$/;

interface Written {
  name: SyntaxNode;
  flags: ParameterFlag;
  /** Undefined when it has no annotation. */
  declared: Expression | undefined;
}

/** Visits the annotations and defaults, which belong to the scope around the function. */
function parametersOf(w: Walk, node: SyntaxNode): Written[] {
  const written: Written[] = [];
  let keywordOnly = ParameterFlag.None;
  for (const item of node.get("parameters")?.namedChildren ?? []) {
    if (item.type === "positional_separator") for (const each of written) each.flags |= ParameterFlag.PositionalOnly;
    const pattern = item.type.endsWith("_parameter") ? item.children[0]! : item;
    const [annotation, initial] = [item.get("type"), item.get("value")];
    const declared = annotation && typeOf(w, annotation);
    if (initial) expression(w, initial);
    const isRest = pattern.type === "list_splat_pattern";
    const kind = isRest
      ? ParameterFlag.Rest
      : pattern.type === "dictionary_splat_pattern"
        ? ParameterFlag.KeywordRest
        : keywordOnly;
    const name = pattern.firstNamed ?? pattern;
    if (name.type === "identifier")
      written.push({ name, declared, flags: kind | (initial ? ParameterFlag.Optional : 0) });
    if (isRest || item.type === "keyword_separator") keywordOnly = ParameterFlag.KeywordOnly;
  }
  return written;
}

const signatureOf = (written: readonly Written[]): Expression[] =>
  written.map(({ name, declared, flags }) => parameter(name.text, declared ?? UNKNOWN, flags));

/** Visits the body in the current scope, and returns what a call gives. */
function bodyOf(
  w: Walk,
  node: SyntaxNode,
  written: readonly Written[],
  declared: Expression | undefined,
  decorators: readonly Decorator[],
): Expression {
  for (const { name, flags, declared: type = UNKNOWN } of written) {
    const holds =
      flags & ParameterFlag.Rest
        ? foreign("tuple", [type])
        : flags & ParameterFlag.KeywordRest
          ? foreign("dict", [STRING, type])
          : type;
    w.scope.declare(name.text, holds, { open: holds === UNKNOWN });
  }
  const frame = new Frame(w.scope, new Set([...(w.frame?.parameters ?? []), ...written.map(({ name }) => name.text)]));
  const body = node.get("body");
  w.using({ frame, namespace: undefined, expectsMisfit: w.expectsMisfit && node.type === "lambda" }, () => {
    if (body?.type === "block") statements(w, body);
    else frame.returned.push(body ? expression(w, body) : UNKNOWN);
  });
  if (frame.yielded.length === 0) {
    // `-> str` says less than the path that is returned.
    const returnsPath = frame.returned.length > 0 && frame.returned.every(holdsText);
    const result =
      (returnsPath ? undefined : declared) ?? (frame.returned.length > 0 ? union(frame.returned) : UNKNOWN);
    return node.find("async") && !fixtureAmong(decorators) ? foreign("Awaitable", [result]) : result;
  }
  const generator = declared ?? foreign("Iterator", [union(frame.yielded)]);
  if (fixtureAmong(decorators)) return elementOf(generator);
  const isManager = decorators.some(({ name }) => name.endsWith("contextmanager"));
  return isManager ? foreign("ContextManager", [elementOf(generator)]) : generator;
}

export function lambda(w: Walk, node: SyntaxNode): Expression {
  const written = parametersOf(w, node);
  return w.closure(() => closure(signatureOf(written), bodyOf(w, node, written, undefined, [])));
}

function returnTypeOf(w: Walk, node: SyntaxNode): Expression | undefined {
  const annotation = node.get("return_type");
  return annotation && typeOf(w, annotation);
}

/** It calls a parameter of the function around it, which then does nothing but return it. */
function isWrapper({ frame }: Walk, node: SyntaxNode): boolean {
  const whole = node.parent?.type === "decorated_definition" ? node.parent : node;
  const rest = whole.parent!.namedChildren.filter(({ start }) => start > whole.start);
  const { text } = node;
  return (
    rest.length === 1 &&
    rest[0]!.text === `return ${node.get("name")!.text}` &&
    !/^\s+def /m.test(text) &&
    [...frame!.parameters].some((name) => text.includes(` ${name}(`))
  );
}

/** A function inside a function counts as the code around it. */
function nestedFunction(w: Walk, node: SyntaxNode, decorators: readonly Decorator[]): void {
  const wraps = isWrapper(w, node);
  if (wraps) w.wrappers.push(node);
  const referenceFlags = w.referenceFlags | (wraps ? ReferenceFlag.InWrapper : ReferenceFlag.None);
  const value = w.block(() => {
    declareTypeParameters(w, node.get("type_parameters"));
    const [written, declared] = [parametersOf(w, node), returnTypeOf(w, node)];
    const method = written.some(({ name }) => name.text === w.method?.self) ? undefined : w.method;
    return w.closure(() =>
      w.using({ method, referenceFlags }, () =>
        closure(signatureOf(written), bodyOf(w, node, written, declared, decorators)),
      ),
    );
  });
  bindName(w, node.get("name")!, applyDecorators(w, decorators, value));
}

function hasNoCode(node: SyntaxNode): boolean {
  const isFiller = (each: SyntaxNode): boolean =>
    isDocstring(each) || /^(pass|\.\.\.|raise NotImplementedError.*)$/s.test(each.text);
  return node.get("body")?.namedChildren.every(isFiller) ?? true;
}

const holdsText = (value: Expression): boolean =>
  isText(value) || (value.op === Op.Free && (value.scope?.find(value.name)?.values.some(isText) ?? false));

/** It holds nothing but functions, and returns one. A function that it returns to be applied must do the same. */
function onlyWraps(node: SyntaxNode): boolean {
  const body = node.get("body")?.namedChildren.filter((each) => !isDocstring(each)) ?? [];
  const returned = body.at(-1)?.type === "return_statement" ? body.pop()!.firstNamed?.type : undefined;
  const inner = body.map((each) => each.get("definition") ?? each);
  const isFactory = (each: SyntaxNode): boolean =>
    !/\*args|\(\)/.test(each.get("parameters")!.text) && each.get("parameters")!.namedChildren.length === 1;
  return (
    (returned === "lambda" || (returned === "identifier" && inner.length > 0)) &&
    inner.every(
      (each) => each.type === "function_definition" && each.get("parameters") && (!isFactory(each) || onlyWraps(each)),
    )
  );
}

function flagsOf(w: Walk, node: SyntaxNode, name: string, decorators: readonly Decorator[]): Flag {
  const has = (pattern: RegExp): boolean => decorators.some((each) => pattern.test(each.name));
  let flags = decorators.every(isTransparent) ? Flag.None : Flag.LooseSignature;
  if (onlyWraps(node)) flags |= Flag.OnlyWraps;
  if (w.namespace === w.module)
    return flags | (name === "__getattr__" ? Flag.Getter : /^(pytest_\w+|__dir__)$/.test(name) ? Flag.Implicit : 0);
  if (name === "__init__") flags |= Flag.Constructor;
  else if (/^__\w+__$/.test(name)) flags |= Flag.Implicit;
  if (RUN_BY_A_CLASS_STATEMENT.test(name)) flags |= Flag.MayRunOnLoad;
  if (has(/(static|class)method$/) || /^__(init_subclass|class_getitem)__$/.test(name)) flags |= Flag.CalledOnType;
  if (has(/property$|^(getter|reify)$/i)) flags |= Flag.Getter;
  if (has(/^(setter|deleter)$/)) flags |= Flag.Setter;
  if (has(/^override$/) || DUCK_TYPED.test(name)) flags |= Flag.Override;
  if ((has(/^abstract/) || w.namespace!.draft.flags & Flag.Structural) && hasNoCode(node)) flags |= Flag.Abstract;
  return flags;
}

/** `whole` is the definition with its decorators. */
export function functionDefinition(w: Walk, node: SyntaxNode, whole: SyntaxNode): void {
  const decorators = decoratorsOf(w, whole);
  const { namespace } = w;
  if (!namespace) return nestedFunction(w, node, decorators);
  const name = node.get("name")!;
  if (decorators.some((each) => each.name === "overload") && isFollowedByNamesake(whole, name.text))
    return void namespace.overloads.push(whole);
  const overloads = namespace.overloads.splice(0);
  const flags = flagsOf(w, node, name.text, decorators) | (overloads.length > 0 ? Flag.LooseSignature : 0);
  const draft = defineMember(w, name, Kind.Function, flags, whole, node.get("body"));
  if (overloads[0]) draft.extent = { start: overloads[0].start, end: whole.end };
  for (const each of overloads) w.charge(each, draft, "signature");
  for (const each of decorators) if (!isTransparent(each)) w.charge(each.node.parent!, draft, "body");
  // A command's docstring is its help.
  const docstring = node.get("body")?.firstNamed;
  if (docstring && decorators.some((each) => /^(command|group)$/.test(each.name))) w.charge(docstring, draft, "body");
  if (name.text === "__getattr__" && namespace !== w.module) namespace.draft.flags |= Flag.Dynamic;
  if (name.text === "__getattr__" && namespace === w.module) defineServedNames(w, node, draft);
  if (namespace !== w.module) for (const hooks of w.hooks) hooks.method?.(draft);
  const fixture = fixtureAmong(decorators);
  if (fixture) defineFixture(w, draft, fixture);
  const isTest = !fixture && name.text.startsWith("test");
  if (isTest && (namespace === w.module || namespace.holdsTests)) w.file.flags |= Flag.Test;
  const columns = columnsOf([...decorators, ...namespace.decorators]);
  if (isTest && decorators.length > 0) w.within(draft, () => referToCells(w, columnsOf(decorators), node.lastNamed!));
  const decorated = applyDecorators(w, decorators, content(w.definition(draft)), draft);
  if (!fixture && !isTest && !decorators.every(isTransparent)) draft.supertypes.push(decorated);

  w.block(() => {
    const ownParameters = declareTypeParameters(w, node.get("type_parameters"));
    const mentionedVariables = new Map<string, Expression>();
    const header = { owner: draft.flags & Flag.Local ? w.owner : draft, stores: true, mentionedVariables };
    const [written, declared] = w.using(header, () => {
      const results = overloads.map((each) => overloadResult(w, each.get("definition")!));
      return [
        parametersOf(w, node),
        returnTypeOf(w, node) ?? (results.length > 0 ? union(results) : undefined),
      ] as const;
    });
    const variables = [...mentionedVariables].filter(([variable]) => !namespace.typeVariables.has(variable));
    draft.typeParameters = [...ownParameters, ...variables.map(([, variable]) => variable)];

    const takesReceiver = namespace !== w.module && !decorators.some((each) => each.name.endsWith("staticmethod"));
    const self = takesReceiver && written[0] && !(written[0].flags & ParameterFlag.Rest) ? written[0] : undefined;
    const receivesClass = (flags & Flag.CalledOnType) !== 0 || name.text === "__new__";
    const method: Method | undefined =
      namespace === w.module ? undefined : { holder: namespace, self: self?.name.text, receivesClass };
    const others = written.filter((each) => each !== self);
    draft.parameters = signatureOf(others);
    // `def copy(self: T) -> T` returns its receiver.
    const returnsReceiver = declared?.op === Op.TypeParameter && self?.declared?.name === declared.name;
    if (self) self.declared = self.declared?.op === Op.Instance ? self.declared : w.receiver(namespace.draft);
    w.within(draft, () => {
      if (fixture ?? isTest)
        supplyFixtures(
          w,
          others,
          columns.map((column) => column.name),
        );
      const result = w.using({ method }, () =>
        bodyOf(w, node, written, returnsReceiver ? w.receiver(namespace.draft) : declared, decorators),
      );
      draft.value = flags & Flag.Setter ? NOTHING : result;
    });
  });
  namespace.members.set(name.text, draft);
}

function isFollowedByNamesake(whole: SyntaxNode, name: string): boolean {
  const next = whole.parent?.children.find((each) => each.named && each.start > whole.start);
  return (next?.get("definition") ?? next)?.get("name")?.text === name;
}

function overloadResult(w: Walk, node: SyntaxNode): Expression {
  return w.block(() => {
    declareTypeParameters(w, node.get("type_parameters"));
    parametersOf(w, node);
    return returnTypeOf(w, node) ?? UNKNOWN;
  });
}

function supplyFixtures(w: Walk, written: readonly Written[], supplied: readonly string[]): void {
  for (const each of written) {
    if (
      each.flags & (ParameterFlag.Optional | ParameterFlag.Rest | ParameterFlag.KeywordRest) ||
      supplied.includes(each.name.text)
    )
      continue;
    const value = askForFixture(w, each.name.text, each.name);
    each.declared ??= value;
  }
}
