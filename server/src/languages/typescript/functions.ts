// Functions, their parameters, and the patterns that bind names.
import { Flag, Kind, ParameterFlag, Use } from "../../facts/facts";
import {
  closure,
  content,
  type Expression,
  member,
  NONE,
  NOTHING,
  parameter,
  received,
  receiverOf,
  union,
  UNKNOWN,
  call,
} from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { textOf } from "../../syntax/text";
import type { SyntaxNode } from "../../syntax/tree";
import { expression } from "./expressions";
import { statements } from "./statements";
import { withText } from "./texts";
import { typeOf, typeParametersOf } from "./types";
import { arrayOf, awaited, elementOf, keyName, literalText, promiseOf, type Walk } from "./walk";

/** Receives each name that a pattern binds. */
export type Binder = (name: SyntaxNode, value: Expression) => void;

export function bindPattern(w: Walk, pattern: SyntaxNode, value: Expression, bind: Binder, use = Use.Value): void {
  switch (pattern.type) {
    case "identifier":
    case "shorthand_property_identifier_pattern":
      return bind(pattern, value);
    case "assignment_pattern":
    case "object_assignment_pattern": {
      const left = pattern.get("left");
      const right = pattern.get("right");
      const fallback = right ? expression(w, right, value) : NOTHING;
      return left && bindPattern(w, left, use === Use.Import ? value : union([value, fallback]), bind, use);
    }
    case "rest_pattern":
      return pattern.firstNamed && bindPattern(w, pattern.firstNamed, value, bind, use);
    case "array_pattern": {
      let position = 0;
      for (const item of pattern.children) {
        if (item.type === ",") position++;
        if (!item.named) continue;
        bindPattern(w, item, item.type === "rest_pattern" ? value : content(member(value, String(position))), bind);
      }
      return;
    }
    case "object_pattern":
      for (const entry of pattern.namedChildren) {
        const key = entry.get("key") ?? entry.get("left") ?? entry;
        if (key.type === "computed_property_name") expression(w, key);
        const taken = entry.type === "rest_pattern" ? value : member(value, keyName(key));
        if (taken !== value && use === Use.Value) w.refer(use, taken, key);
        bindPattern(w, entry.get("value") ?? entry, taken, bind, use);
      }
      return;
    default:
      expression(w, pattern);
  }
}

export function bindLocals(w: Walk, pattern: SyntaxNode, value: Expression): void {
  bindPattern(w, pattern, value, (name, held) => w.scope.declare(name.text, held));
}

const TESTED_BEFORE = /(\bif\s*\(\s*|!|\btypeof\s+|(&&|\|\||[=!]=)\s*|\.\.\.|is[A-Z]\w*\()$/;
const TESTED_AFTER = /^\s*(\?|&&|\|\||[=!]=|instanceof\b)/;
const PASSED_ON = /^\s*[,)};]/;

/** Plain JavaScript declares nothing optional, so the body tells: it tests the parameter, or at most passes it on. */
function mayBeLeftOut(name: string, body: SyntaxNode | undefined): boolean {
  const text = body?.text ?? "";
  let isRelied = false;
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    const [before, after] = [text.slice(Math.max(at - 20, 0), at), text.slice(at + name.length, at + name.length + 14)];
    if (/[\w$]$|[^.]\.$/.test(before) || /^[\w$]/.test(after)) continue;
    if (TESTED_AFTER.test(after) || (TESTED_BEFORE.test(before) && !/^[.[(]/.test(after))) return true;
    isRelied ||= !PASSED_ON.test(after) || !/[,({:]\s*$/.test(before);
  }
  return !isRelied || text.includes("arguments");
}

/** Declares the parameters in the current scope. `wanted` is the function type that the context expects. */
export function signature(w: Walk, node: SyntaxNode, wanted = UNKNOWN): readonly Expression[] {
  const single = node.get("parameter");
  const nodes = single ? [single] : node.get("parameters")?.namedChildren;
  if (!nodes?.length) return NONE;
  const parameters: Expression[] = [];
  for (const declared of nodes) {
    const pattern = declared.get("pattern") ?? declared.get("left") ?? declared;
    const annotation = declared.get("type");
    const initial = declared.get("value") ?? declared.get("right");
    for (const decorator of declared.all("decorator")) expression(w, decorator);
    let holds = annotation ? typeOf(w, annotation) : received(wanted, parameters.length);
    if (pattern.type === "this") {
      w.self = holds;
      continue;
    }
    // Overloads are told apart by a first parameter such as `name: "close"`.
    const type = parameters.length === 0 && !node.get("body") ? annotation?.lastNamed : undefined;
    const literal = type?.type === "literal_type" ? literalText(type.firstNamed) : undefined;
    if (literal !== undefined) holds = textOf([literal], holds);
    const fallback = initial && expression(w, initial, holds);
    if (fallback && !annotation) holds = union([holds, fallback]);
    const isRest = pattern.type === "rest_pattern";
    bindLocals(w, pattern, isRest && !annotation ? arrayOf(holds) : holds);
    // A parameter whose type admits `void` may be left out.
    const optional =
      initial !== undefined ||
      declared.type === "optional_parameter" ||
      (w.isUntyped && pattern.type === "identifier" && mayBeLeftOut(declared.text, node.get("body"))) ||
      (/\bvoid$/.test(annotation?.text ?? "") && !annotation?.text.includes("=>"));
    const flags = isRest ? ParameterFlag.Rest : optional ? ParameterFlag.Optional : ParameterFlag.None;
    const name = pattern.type === "identifier" ? pattern.text : "";
    parameters.push(parameter(name, isRest && annotation ? elementOf(holds) : holds, flags));
  }
  return parameters;
}

interface Shape {
  typeParameters: readonly Expression[];
  parameters: readonly Expression[];
  result: Expression;
}

function visitFunction(w: Walk, node: SyntaxNode, self: Expression, wanted: Expression): Shape {
  const outer = {
    self: w.self,
    returned: w.returned,
    expectedResult: w.expectedResult,
    functionScope: w.functionScope,
    helper: w.helper,
  };
  w.functionScope = w.scope;
  if (node.type !== "arrow_function") w.self = self;
  const typeParameters = typeParametersOf(w, node);
  const parameters = signature(w, node, wanted);
  if (w.functionDepth === 1 && w.owner.kind === Kind.Function) w.helper = { parameters, scope: w.scope };
  const annotation = node.get("return_type");
  const body = node.get("body");
  const declared = annotation && typeOf(w, annotation);
  const isAsync = node.find("async") !== undefined;
  const promised = declared ?? call(wanted);
  const returned: Expression[] = (w.returned = []);
  w.expectedResult = isAsync && promised !== UNKNOWN ? awaited(promised) : promised;
  if (body?.type === "statement_block") statements(w, body);
  else returned.push(body ? expression(w, body, w.expectedResult) : UNKNOWN);
  w.self = outer.self;
  w.helper = outer.helper;
  w.returned = outer.returned;
  w.expectedResult = outer.expectedResult;
  w.functionScope = outer.functionScope;
  const inferred = node.find("*") ? UNKNOWN : isAsync ? promiseOf(awaited(union(returned))) : union(returned);
  return { typeParameters, parameters, result: withText(declared, inferred) };
}

/** Visits the function `node` as the code of the definition `draft`. */
export function functionDefinition(w: Walk, draft: Draft, node: SyntaxNode, self = UNKNOWN, wanted = UNKNOWN): void {
  if (!node.get("body")) draft.flags |= Flag.Abstract;
  w.within(draft, () => {
    const ownName = node.type === "function_expression" ? node.get("name") : undefined;
    if (ownName) w.scope.declare(ownName.text, w.definition(draft), { alias: true });
    const shape = visitFunction(w, node, self, wanted);
    draft.typeParameters = shape.typeParameters;
    draft.parameters = shape.parameters;
    draft.value = shape.result;
  });
}

export function closureOf(w: Walk, node: SyntaxNode, wanted = UNKNOWN): Expression {
  return w.closure(() => {
    const ownName = node.type === "function_expression" ? node.get("name") : undefined;
    if (ownName) w.scope.declare(ownName.text, UNKNOWN);
    const { parameters, result, typeParameters } = visitFunction(w, node, receiverOf(wanted), wanted);
    return closure(parameters, result, typeParameters);
  });
}
