// Calls of paths and of methods.
import { ReferenceFlag, Use } from "../../facts/facts";
import {
  ANY_ARGUMENTS,
  call,
  expected,
  type Expression,
  foreign,
  member,
  NONE,
  UNKNOWN,
} from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { expression } from "./expressions";
import { conversionName, isCapitalised } from "./names";
import { isNumberType, pathOf, runProgram, type Segment, segmentsOf } from "./paths";
import { STANDARD_TYPES } from "./prelude";
import { typeArgumentsOf } from "./types";
import { nameOf, partsOf, type Walk } from "./walk";

/** Returns their values, or undefined when they cannot be counted. */
type ArgumentVisitor = (callee: Expression) => Expression[] | undefined;

/** Their types are kept only for the methods that a type commonly implements several times over. */
function countedArguments(name: string, given: Expression[] | undefined): readonly Expression[] {
  return !given
    ? ANY_ARGUMENTS
    : /^((try_)?from|index(_mut)?|eq|partial_cmp|add|sub|mul|div)$/.test(name)
      ? given
      : given.map(() => UNKNOWN);
}

export function callOfPath(w: Walk, segments: readonly Segment[], visitArguments: ArgumentVisitor): Expression {
  const at = segments.at(-1);
  if (!at) return UNKNOWN;
  const target = pathOf(w, segments, "value");
  const given = visitArguments(target);
  const counted = isCapitalised(at.name) ? ANY_ARGUMENTS : countedArguments(at.name, given);
  const referenceFlags = w.referenceFlags | (segments.length > 1 ? ReferenceFlag.ThroughType : ReferenceFlag.None);
  w.using({ referenceFlags }, () => w.refer(Use.Call, target, at, counted));
  if (/^(cargo_bin|current_exe|get_cargo_bin)$/.test(at.name)) runProgram(w, at);
  if (at.name === "Self") return w.self.value;
  if (at.name === "clone" && given?.[0]) return given[0];
  const holder = segments.at(-2)?.name ?? "";
  const isStandard = isNumberType(holder) || STANDARD_TYPES.has(holder);
  if (isStandard && at.name.endsWith("from") && given?.[0])
    w.refer(Use.Call, member(given[0], conversionName(holder, at.name)), at, ANY_ARGUMENTS);
  if (at.name === "from" && isNumberType(holder)) return foreign(holder);
  // These are mostly derived, or implemented by a macro.
  if (/^(default|from)$/.test(at.name) && isCapitalised(holder) && !/^(Default|From)$/.test(holder))
    return target.operand ?? UNKNOWN;
  return call(target, given, typeArgumentsOf(w, at.typeArguments));
}

export function callOfMethod(
  w: Walk,
  receiver: Expression,
  at: SyntaxNode,
  visitArguments: ArgumentVisitor,
  typeArguments = NONE,
): Expression {
  const name = nameOf(at);
  const target = member(receiver, name);
  const given = visitArguments(target);
  w.refer(Use.Call, target, at, countedArguments(name, given));
  return name === "clone" || name === "to_owned" ? receiver : call(target, given, typeArguments);
}

export function invocation(w: Walk, node: SyntaxNode): Expression {
  const written = node.children[0]!;
  const callee = written.type === "generic_function" ? written.children[0]! : written;
  const nodes = partsOf(node.get("arguments"));
  // A repetition in a macro, or a `cfg` on an argument, leaves their number open.
  const mayRepeat = w.macro !== undefined && w.source.slice(node.start, node.end).includes("$");
  const isCounted = !mayRepeat && !node.get("arguments")?.find("attribute_item");
  const visitArguments: ArgumentVisitor = (target) => {
    const given: Expression[] = [];
    for (const each of nodes)
      given.push(
        expression(
          w,
          each,
          each.type === "closure_expression" ? expected(call(target, [...given]), given.length) : UNKNOWN,
        ),
      );
    return isCounted ? given : undefined;
  };
  if (callee.type === "identifier" || callee.type === "scoped_identifier")
    return callOfPath(w, segmentsOf(written), visitArguments);
  const method = callee.type === "field_expression" ? callee.get("field") : undefined;
  if (method)
    return callOfMethod(
      w,
      expression(w, callee.get("value")),
      method,
      visitArguments,
      typeArgumentsOf(w, written.get("type_arguments")),
    );
  const target = expression(w, callee);
  return call(target, visitArguments(target));
}
