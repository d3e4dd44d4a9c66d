// Visits an expression: reports the names it uses, and returns what it evaluates to.
import { Op, ParameterFlag, ReferenceFlag, Use } from "../../facts/facts";
import {
  ANY_ARGUMENTS,
  closure,
  type Expression,
  foreign,
  instance,
  NOTHING,
  parameter,
  received,
  resultOf,
  union,
  UNKNOWN,
  unwrap,
} from "../../syntax/expressions";
import { Scope } from "../../syntax/scope";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { invocation } from "./calls";
import { isItem, items } from "./items";
import { macroExpression } from "./macros";
import { fieldName } from "./names";
import { pathOf, type Segment, segmentsOf } from "./paths";
import { bindPattern } from "./patterns";
import { typeArgumentsOf, typeOf } from "./types";
import { BOOLEAN, elementOf, fieldOf, nameOf, outputOf, partsOf, sequenceOf, STRING, tupleOf, type Walk } from "./walk";

const OPERATORS: Readonly<Record<string, string>> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "div",
  "|": "bitor",
  "&": "bitand",
};

/** `wanted` is what the context expects, which gives the parameters of a closure their types. */
export function expression(w: Walk, node: SyntaxNode | undefined, wanted = UNKNOWN): Expression {
  switch (node?.type) {
    case undefined:
    case "attribute_item":
    case "label":
    case "lifetime":
      return UNKNOWN;
    case "self":
    case "identifier":
    case "scoped_identifier":
      return pathValue(w, segmentsOf(node));
    case "generic_function":
      typeArgumentsOf(w, node.get("type_arguments"));
      return expression(w, node.get("function"));
    case "field_expression": {
      const field = node.get("field");
      return field ? fieldOf(expression(w, node.get("value")), nameOf(field)) : last(w, node);
    }
    case "call_expression":
      return invocation(w, node);
    case "macro_invocation":
      return macroExpression(w, node);
    case "struct_expression":
      return structLiteral(w, node);
    case "closure_expression":
      return closureOf(w, node, wanted);
    case "block":
      return block(w, node);
    case "string_literal":
    case "raw_string_literal":
      return STRING;
    case "integer_literal":
    case "float_literal": {
      const type = /(?:[iu]\d+|[iu]size|f32|f64)$/.exec(node.text)?.[0];
      return type ? foreign(type) : node.type === "float_literal" ? foreign("f64") : UNKNOWN;
    }
    case "boolean_literal":
      return BOOLEAN;
    case "parenthesized_expression":
    case "reference_expression":
    case "unary_expression":
    case "unsafe_block":
    case "const_block":
    case "else_clause":
      return last(w, node);
    case "async_block":
      return foreign("Future", [last(w, node)]);
    case "await_expression":
      return unwrap(last(w, node), fieldName("__awaited"));
    case "try_expression":
      return outputOf(last(w, node));
    case "type_cast_expression":
      expression(w, node.get("value"));
      return typeOf(w, node.get("type"));
    case "index_expression": {
      const [collection] = partsOf(node).map((part) => expression(w, part));
      return node.lastNamed?.type === "range_expression" ? collection! : resultOf(collection!, "index");
    }
    case "tuple_expression":
      return tupleOf(partsOf(node).map((part) => expression(w, part)));
    case "array_expression":
      return sequenceOf(partsOf(node).map((part) => expression(w, part))[0] ?? UNKNOWN);
    case "binary_expression": {
      const [left] = partsOf(node).map((part) => expression(w, part));
      const method = OPERATORS[node.get("operator")?.type ?? ""];
      return left && method ? resultOf(left, method) : UNKNOWN;
    }
    case "return_expression":
    case "break_expression":
    case "continue_expression":
      last(w, node);
      return NOTHING;
    default:
      return controlFlow(w, node!);
  }
}

function controlFlow(w: Walk, node: SyntaxNode): Expression {
  switch (node.type) {
    case "let_declaration":
    case "let_condition":
      return declaration(w, node);
    case "if_expression":
    case "while_expression": {
      const whenTrue = w.block(() => {
        expression(w, node.get("condition"));
        return expression(w, node.get("consequence") ?? node.get("body"));
      });
      return union([whenTrue, expression(w, node.get("alternative"))]);
    }
    case "for_expression": {
      const collection = expression(w, node.get("value"));
      return w.block(() => {
        bindPattern(w, node.get("pattern"), elementOf(collection));
        return expression(w, node.get("body"));
      });
    }
    case "match_expression": {
      const subject = expression(w, node.get("value"));
      return union(partsOf(node.get("body")).map((arm) => w.block(() => matchArm(w, arm, subject))));
    }
    case ERROR:
      broken(w, node);
      return UNKNOWN;
    default:
      last(w, node);
      return UNKNOWN;
  }
}

function matchArm(w: Walk, arm: SyntaxNode, subject: Expression): Expression {
  if (arm.type !== "match_arm") return expression(w, arm);
  bindPattern(w, arm.get("pattern"), subject);
  expression(w, arm.get("pattern")?.get("condition"));
  return expression(w, arm.get("value"));
}

/** A part that did not parse: any name in it may be a call. */
export function broken(w: Walk, node: SyntaxNode): void {
  for (const child of node.namedChildren) {
    if (child.type.endsWith("identifier") && child.children.length === 0) w.guess(child.text, child);
    else if (isItem(child)) items(w, [child]);
    else w.block(() => expression(w, child));
  }
}

/** Visits every child, and returns the last one's value. */
function last(w: Walk, node: SyntaxNode): Expression {
  let value = UNKNOWN;
  for (const child of node.children) if (child.named) value = expression(w, child);
  return value;
}

/** Each `let` opens a scope, since it may shadow a name that its own value uses. */
function declaration(w: Walk, node: SyntaxNode): Expression {
  const annotation = node.get("type");
  const declared = typeOf(w, annotation);
  const value = expression(w, node.get("value"), declared);
  expression(w, node.get("alternative"));
  w.scope = new Scope(w.scope, w.scope.container);
  bindPattern(
    w,
    node.get("pattern"),
    declared === UNKNOWN || (/\b_\b/.test(annotation!.text) && value.op !== Op.Unknown) ? value : declared,
  );
  return UNKNOWN;
}

export function block(w: Walk, node: SyntaxNode): Expression {
  return w.block(() => {
    let value = NOTHING;
    const visitStatement = (statement: SyntaxNode): void => {
      const isStatement = statement.type === "expression_statement";
      const result = expression(w, isStatement ? statement.firstNamed : statement);
      value = w.source[statement.end - 1] === ";" ? NOTHING : result;
    };
    w.using({ itemScope: w.scope }, () => items(w, node.children, visitStatement));
    return value;
  });
}

/** `mayBeAWord` is for a macro's tokens, where a name can as well be a key or a variable that the macro declares. */
export function pathValue(w: Walk, segments: readonly Segment[], mayBeAWord = false): Expression {
  const at = segments.at(-1);
  if (!at || at.name === "None") return NOTHING;
  const path = pathOf(w, segments, "value");
  if (mayBeAWord) w.using({ referenceFlags: ReferenceFlag.Uncertain }, () => w.refer(Use.Value, path, at));
  else w.refer(Use.Value, path, at);
  return path;
}

function closureOf(w: Walk, node: SyntaxNode, wanted: Expression): Expression {
  return w.closure(() => {
    const written = node.get("parameters")?.children.filter(({ named, type }) => named || type === "_") ?? [];
    const parameters = written.map((each, position) => {
      const isTyped = each.type === "parameter";
      const holds = isTyped ? typeOf(w, each.get("type")) : received(wanted, position);
      bindPattern(w, isTyped ? each.get("pattern") : each, holds);
      return parameter("", holds, ParameterFlag.None);
    });
    const declared = typeOf(w, node.get("return_type"));
    const result = expression(w, node.get("body"));
    return closure(parameters, declared === UNKNOWN ? result : declared);
  });
}

function structLiteral(w: Walk, node: SyntaxNode): Expression {
  const segments = segmentsOf(node.get("name"));
  const path = pathOf(w, segments, "type");
  if (segments.length > 0) w.refer(Use.Call, path, segments.at(-1)!, ANY_ARGUMENTS);
  for (const field of partsOf(node.get("body"))) expression(w, field.get("value") ?? field);
  return segments.length === 1 && segments[0]!.name === "Self" ? w.self.value : instance(path);
}
