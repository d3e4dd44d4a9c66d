// The code inside functions and initializers: what each expression holds, and what it uses.
import { Use } from "../../facts/facts";
import {
  call,
  closure,
  content,
  type Expression,
  firstOf,
  foreign,
  ifHas,
  member,
  NONE,
  NOTHING,
  spread,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { declaration } from "./declarations";
import { C_STRING } from "./names";
import { declaratorOf, nameOf, parametersOf, pointerTo, typeArgumentsOf, typeOf } from "./types";
import type { Walk } from "./walk";

const CAST = /^(static|dynamic|const|reinterpret)_cast$/;
const MAKER = /^(make_unique|make_shared|MakeUnique|MakeShared)$/;
const COMPARISON = /^([=!<>]=|[<>!]|&&|\|\|)$/;
const DECLARATION =
  /^(declaration|type_definition|(alias|using)_declaration|namespace_alias_definition|function_definition|preproc_(def|function_def|include)|(class|struct|union|enum)_specifier)$/;

/** The result of the operator `name` where the type defines it; else the operand, as with a plain pointer. */
const through = (operand: Expression, name: string): Expression =>
  operand === UNKNOWN ? UNKNOWN : firstOf([ifHas(operand, name, call(member(operand, name))), content(operand)]);

export const argumentsOf = (w: Walk, list: SyntaxNode | undefined): readonly Expression[] =>
  list?.namedChildren.map((each) => expression(w, each)) ?? NONE;

/** A name or a member access, used in the way `use`. */
function reference(w: Walk, node: SyntaxNode, use: Use, given = NONE): Expression {
  if (node.type === "field_expression") {
    const [object, field] = [node.get("argument"), node.get("field")];
    const written = expression(w, object);
    if (!field) return UNKNOWN;
    const { path, at } = nameOf(field);
    const receiver = node.find("->") && object?.type !== "this" ? through(written, "operator->") : written;
    const target = path.length > 1 ? w.lookUp(path) : member(receiver, path[0]!);
    w.refer(use, target, at, given);
    return target;
  }
  if (node.type !== "identifier" && node.type !== "qualified_identifier" && node.type !== "template_function")
    return expression(w, node);
  const { path, at } = nameOf(node);
  const target = w.lookUp(path);
  w.refer(use, target, at, given);
  return target;
}

function invocation(w: Walk, node: SyntaxNode): Expression {
  const callee = node.get("function");
  const given = argumentsOf(w, node.get("arguments"));
  if (!callee || callee.type === "primitive_type") return typeOf(w, callee);
  const { at, templateArguments } = nameOf(callee.get("field") ?? callee);
  const types = typeArgumentsOf(w, templateArguments);
  const name = templateArguments ? at.text : "";
  if (CAST.test(name)) return types[0] ?? UNKNOWN;
  if (MAKER.test(name)) typeOf(w, templateArguments!.firstNamed?.get("type"), Use.Call, given);
  return call(reference(w, callee, Use.Call, given), given, types);
}

function lambda(w: Walk, node: SyntaxNode): Expression {
  return w.closure(() => {
    for (const capture of node.get("captures")?.namedChildren ?? []) {
      const [name, value] = [capture.get("left"), expression(w, capture.get("right"))];
      if (name) w.scope.declare(name.text, value);
    }
    const parameters = parametersOf(w, node.get("declarator")?.get("parameters"), (value) => expression(w, value));
    expression(w, node.get("body"));
    return closure(parameters, UNKNOWN);
  });
}

/** Declares `name`, or each name of `auto [a, b]`. */
export function bind(w: Walk, name: SyntaxNode | undefined, value: Expression): void {
  if (name?.type !== "structured_binding_declarator") {
    if (name) w.scope.declare(name.text, value);
    return;
  }
  for (const [at, part] of name.namedChildren.entries()) {
    const field = at === 0 ? "first" : "second";
    w.scope.declare(part.text, firstOf([ifHas(value, field, content(member(value, field))), UNKNOWN]));
  }
}

function rangeLoop(w: Walk, node: SyntaxNode): void {
  expression(w, node.get("initializer"));
  const [range, written] = [expression(w, node.get("right")), typeOf(w, node.get("type"))];
  const declarator = declaratorOf(node.get("declarator"));
  const element = through(through(range, "begin"), "operator*");
  bind(w, declarator.name, written === UNKNOWN ? element : declarator.holding(written));
  expression(w, node.get("body"));
}

/** Visits a statement or an expression. */
export function expression(w: Walk, node: SyntaxNode | undefined): Expression {
  if (!node) return UNKNOWN;
  switch (node.type) {
    case "identifier":
    case "qualified_identifier":
    case "template_function":
    case "field_expression":
      return reference(w, node, Use.Value);
    case "call_expression":
      return invocation(w, node);
    case "this":
      return w.classes[0] ?? UNKNOWN;
    case "null":
      return NOTHING;
    case "true":
    case "false":
      return foreign("bool");
    case "number_literal":
      return foreign(node.text.includes(".") ? (/f$/i.test(node.text) ? "float" : "double") : "int");
    case "char_literal":
      return foreign("char");
    case "concatenated_string":
      argumentsOf(w, node);
      return foreign(C_STRING);
    case "string_literal":
    case "raw_string_literal":
      return foreign(C_STRING);
    case "new_expression":
      expression(w, node.get("placement"));
      expression(w, node.get("declarator"));
      return pointerTo(typeOf(w, node.get("type"), Use.Call, argumentsOf(w, node.get("arguments"))));
    case "compound_literal_expression":
      return typeOf(w, node.get("type"), Use.Call, argumentsOf(w, node.get("value")));
    case "cast_expression":
      expression(w, node.get("value"));
      return typeOf(w, node.get("type"));
    case "type_descriptor":
    case "type_identifier":
      return typeOf(w, node);
    case "parenthesized_expression":
      return argumentsOf(w, node).at(-1) ?? UNKNOWN;
    case "pointer_expression": {
      const operand = expression(w, node.get("argument"));
      return node.find("*") ? through(operand, "operator*") : operand;
    }
    case "subscript_expression":
      return through(argumentsOf(w, node)[0] ?? UNKNOWN, "operator[]");
    case "conditional_expression":
      return union(argumentsOf(w, node).slice(1));
    case "binary_expression":
    case "unary_expression":
      argumentsOf(w, node);
      return COMPARISON.test(node.get("operator")?.type ?? "") ? foreign("bool") : UNKNOWN;
    case "parameter_pack_expansion":
      argumentsOf(w, node);
      return spread(UNKNOWN);
    case "lambda_expression":
      return lambda(w, node);
    case "for_range_loop":
      w.block(() => rangeLoop(w, node));
      break;
    case "parameter_list":
      parametersOf(w, node, (value) => expression(w, value));
      break;
    case "compound_statement":
    case "for_statement":
    case "if_statement":
    case "while_statement":
    case "catch_clause":
      w.block(() => w.using({ opened: w.opened }, () => argumentsOf(w, node)));
      break;
    case ERROR:
      w.broken(node, (part) => expression(w, part));
      break;
    default:
      if (DECLARATION.test(node.type)) declaration(w, node);
      else for (const child of node.children) if (child.named) expression(w, child);
  }
  return UNKNOWN;
}
