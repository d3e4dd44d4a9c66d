// C#'s expressions and statements: each is visited for its references, and gives what it evaluates to.
import { Op, Use } from "../../facts/facts";
import {
  call,
  closure,
  content,
  type Expression,
  foreign,
  ifHas,
  member,
  NOTHING,
  received,
  union,
  UNKNOWN,
  unwrap,
} from "../../syntax/expressions";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { creation, invocation } from "./calls";
import { functionBody, parametersOf } from "./members";
import { AWAITED, INDEXER } from "./names";
import {
  arrayOf,
  elementOf,
  identifierOf,
  lastNameOf,
  pathOf,
  STRING,
  typeArgumentsOf,
  typeKeyOf,
  typeOf,
  typeParametersOf,
} from "./types";
import type { Walk } from "./walk";

const BOOLEAN = foreign("bool");
const LITERALS = new Map([
  ["integer_literal", foreign("int")],
  ["real_literal", foreign("double")],
  ["boolean_literal", BOOLEAN],
  ["character_literal", foreign("char")],
  ["string_literal", STRING],
  ["verbatim_string_literal", STRING],
  ["raw_string_literal", STRING],
  ["null_literal", NOTHING],
]);
const OPENS_SCOPE =
  /^(block|switch_section|switch_expression_arm|catch_clause|query_expression|(for|using|fixed)_statement)$/;

/** `wanted` is what the context expects, which types a lambda's parameters and a bare `new()`. */
export function expression(w: Walk, node: SyntaxNode | undefined, wanted = UNKNOWN): Expression {
  if (!node) return UNKNOWN;
  const found = place(w, node);
  if (found) {
    w.refer(
      node.field === "left" && node.parent?.type === "assignment_expression" ? Use.Write : Use.Value,
      found.target,
      found.at,
    );
    return found.target;
  }
  switch (node.type) {
    case "this":
    case "base":
      return w.enclosing ? w.receiver(w.enclosing.holder, node.type === "this" ? Op.This : Op.Super) : UNKNOWN;
    case "invocation_expression":
      return invocation(w, node);
    case "object_creation_expression":
    case "implicit_object_creation_expression":
      return creation(w, node, wanted);
    case "lambda_expression":
    case "anonymous_method_expression":
      return w.closure(() =>
        closure(
          parametersOf(w, node, (at) => received(wanted, at)),
          functionBody(w, node, call(wanted)),
        ),
      );
    case "local_function_statement": {
      const local = w.scope.declare(node.get("name")?.text ?? "", undefined);
      w.closure(() => {
        typeParametersOf(w, node);
        const result = typeOf(w, node.get("type"));
        local.values.push(closure(parametersOf(w, node), result));
        functionBody(w, node, result);
      });
      return UNKNOWN;
    }
    case "variable_declaration":
      return variables(w, node);
    case "foreach_statement":
      return w.block(() => {
        const element = elementOf(expression(w, node.get("right")));
        declare(w, node.get("left"), declaredType(w, node) ?? element);
        return expression(w, node.get("body"));
      });
    case "declaration_expression":
    case "declaration_pattern":
    case "catch_declaration":
      return declare(w, node.get("name"), declaredType(w, node) ?? wanted);
    case "return_statement":
      return expression(w, node.firstNamed, w.expectedResult);
    case "assignment_expression":
      return expression(w, node.get("right"), content(expression(w, node.get("left"))));
    case "cast_expression":
    case "as_expression":
      expression(w, node.get("value") ?? node.get("left"));
      return typeOf(w, node.get("type") ?? node.get("right"));
    case "typeof_expression":
      typeOf(w, node.get("type"), Use.Value);
      return foreign("Type");
    case "default_expression":
    case "array_creation_expression":
      children(w, node.find("initializer_expression"));
      return typeOf(w, node.get("type"));
    case "implicit_array_creation_expression":
      return arrayOf(children(w, node.find("initializer_expression")));
    case "element_access_expression":
      children(w, node.get("subscript"));
      return accessIndexer(w, expression(w, node.get("expression")), node.get("subscript") ?? node);
    case "await_expression":
      return unwrap(children(w, node), AWAITED);
    case "conditional_expression":
      expression(w, node.get("condition"));
      return union([expression(w, node.get("consequence"), wanted), expression(w, node.get("alternative"), wanted)]);
    case "binary_expression": {
      const [left, right] = [expression(w, node.get("left"), wanted), expression(w, node.get("right"), wanted)];
      const operator = node.get("operator")?.type ?? "";
      return operator === "??"
        ? union([left, right])
        : /^(&&|\|\||[=!<>]=|[<>])$/.test(operator)
          ? BOOLEAN
          : right === STRING
            ? STRING
            : content(left);
    }
    case "with_expression":
      return node.namedChildren.map((part) => expression(w, part))[0] ?? UNKNOWN;
    case "parenthesized_expression":
    case "postfix_unary_expression":
    case "prefix_unary_expression":
    case "arrow_expression_clause":
      return children(w, node, wanted);
    case "throw_expression":
      children(w, node);
      return NOTHING;
    case "interpolated_string_expression":
      children(w, node);
      return STRING;
    case ERROR:
      w.broken(node, (part) => expression(w, part));
      return UNKNOWN;
    default:
      if (node.field === "type" || node.type.endsWith("_type")) return typeOf(w, node);
      if (LITERALS.has(node.type)) return LITERALS.get(node.type)!;
      if (OPENS_SCOPE.test(node.type)) w.block(() => children(w, node));
      else children(w, node);
      return UNKNOWN;
  }
}

const isCode = (node: SyntaxNode): boolean => node.named || node.type === "this" || node.type === "base";

/** Visits every child, and returns the last one's value. A child that is a name declares or labels, and uses nothing. */
function children(w: Walk, node: SyntaxNode | undefined, wanted = UNKNOWN): Expression {
  let value = UNKNOWN;
  for (const child of node?.children ?? []) {
    if (child.field === "type") typeOf(w, child);
    else if (child.field === "name" && !/^(argument|attribute_argument)$/.test(node!.type)) declare(w, child, UNKNOWN);
    else if (
      isCode(child) &&
      child.field !== "name" &&
      !(child.field === "condition" && node!.type.startsWith("preproc"))
    )
      value = expression(w, child, wanted);
  }
  return value;
}

function declare(w: Walk, name: SyntaxNode | undefined, value: Expression): Expression {
  if (name?.type === "identifier") w.scope.declare(name.text, value);
  else
    for (const [at, part] of name?.namedChildren.entries() ?? [])
      declare(w, part, content(member(value, `Item${at + 1}`)));
  return value;
}

function declaredType(w: Walk, node: SyntaxNode): Expression | undefined {
  const type = node.get("type");
  return type && type.type !== "implicit_type" ? typeOf(w, type) : undefined;
}

function variables(w: Walk, node: SyntaxNode): Expression {
  const declared = declaredType(w, node);
  for (const declarator of node.children.filter(({ type }) => type === "variable_declarator")) {
    const value = declarator.find("=") ? expression(w, declarator.children.at(-1), declared) : UNKNOWN;
    declare(w, declarator.firstNamed, declared ?? value);
  }
  return UNKNOWN;
}

function accessIndexer(w: Walk, collection: Expression, at: SyntaxNode): Expression {
  w.refer(Use.Value, ifHas(collection, INDEXER, member(collection, INDEXER)), at.children[0] ?? at);
  return content(member(collection, INDEXER));
}

interface Place {
  target: Expression;
  at: SyntaxNode;
  /** With its type arguments. */
  name: SyntaxNode;
  receiver?: Expression;
}

/** What a name or member access denotes; the reference to it is left to the caller. */
export function place(w: Walk, node: SyntaxNode, isCalled = false): Place | undefined {
  const keyOf = (name: SyntaxNode): string => (isCalled ? identifierOf(name).text : typeKeyOf(name));
  if (node.type === "identifier" || node.type === "generic_name")
    return { target: w.name(keyOf(node)), at: identifierOf(node), name: node };
  if (node.type === "alias_qualified_name" && node.get("name")) return place(w, node.get("name")!, isCalled);
  const isAccess = node.type === "member_access_expression" || node.type === "conditional_access_expression";
  const name = isAccess ? (node.find("member_binding_expression") ?? node).get("name") : undefined;
  if (!name) return undefined;
  const object = node.children[0]!;
  const inner = place(w, object);
  const receiver = inner?.target ?? expression(w, object);
  if (inner) typeArgumentsOf(w, inner.name);
  const access = member(receiver, keyOf(name));
  if (inner) w.refer(Use.Receiver, access, inner.at);
  return {
    target: isCalled ? access : w.qualified(pathOf(object), keyOf(name), access),
    at: identifierOf(name),
    name,
    receiver,
  };
}

/** Visits a declaration's attributes, and returns their names. */
export function attributesOf(w: Walk, node: SyntaxNode): string[] {
  const attributes = node.children
    .filter(({ type }) => type === "attribute_list")
    .flatMap((list) => list.children.filter(({ type }) => type === "attribute"));
  return attributes.map((attribute) => {
    const at = identifierOf(lastNameOf(attribute.get("name") ?? attribute));
    const name = at.text.replace(/Attribute$/, "");
    const list = attribute.find("attribute_argument_list");
    // A test's data comes from members that are named with `nameof`.
    for (const source of /Data$|Source$/.test(name) ? (list?.text.matchAll(/nameof\((\w+)\)/g) ?? []) : [])
      w.refer(Use.Value, w.name(source[1]!), at);
    children(w, list);
    w.refer(Use.Value, w.typeName(`${name}Attribute`), at);
    return name;
  });
}
