// Types and generic parameters. A type is read as some value of that type; references and lifetimes are left out.
import { ParameterFlag, Use } from "../../facts/facts";
import {
  closure,
  type Expression,
  foreign,
  instance,
  NONE,
  NOTHING,
  parameter,
  typeParameter,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { expression } from "./expressions";
import { pathOf, segmentsOf } from "./paths";
import { partsOf, sequenceOf, tupleOf, type Walk } from "./walk";

/** Traits that nearly every type has, and that say nothing of the methods to be found on it. */
const MARKER = /(^|::)(Sized|Send|Sync|Unpin|Copy|Clone|Debug|Display|Default|Eq|PartialEq|Ord|PartialOrd|Hash|Any)$/;
const IGNORED_ARGUMENTS = new Set(["lifetime", "use_bounds", "removed_trait_bound"]);

export const typeArgumentNodes = (list: SyntaxNode | undefined): SyntaxNode[] =>
  partsOf(list).filter(({ type }) => !IGNORED_ARGUMENTS.has(type));

export function typeArgumentsOf(w: Walk, list: SyntaxNode | undefined): readonly Expression[] {
  return list ? typeArgumentNodes(list).map((each) => typeOf(w, each)) : NONE;
}

export function boundsOf(w: Walk, bounds: SyntaxNode | undefined): Expression[] {
  return typeArgumentNodes(bounds).flatMap((bound) => {
    const type = typeOf(w, bound);
    return MARKER.test(bound.text) ? [] : [type];
  });
}

export const anyBound = (bounds: readonly Expression[]): Expression => (bounds.length > 0 ? union(bounds) : UNKNOWN);

export function typeOf(w: Walk, node: SyntaxNode | undefined): Expression {
  switch (node?.type) {
    case undefined:
    case "macro_invocation":
      return UNKNOWN;
    case "primitive_type":
      return foreign(node.text);
    case "unit_type":
    case "never_type":
      return NOTHING;
    case "reference_type":
    case "pointer_type":
    case "type_binding":
    case "higher_ranked_trait_bound":
      return typeOf(w, node.get("type"));
    case "abstract_type":
    case "dynamic_type":
      return typeOf(w, node.get("trait"));
    case "bounded_type":
      return anyBound(boundsOf(w, node));
    case "qualified_type": {
      const [type, trait] = [typeOf(w, node.get("type")), typeOf(w, node.get("alias"))];
      return type === UNKNOWN ? trait : type;
    }
    case "array_type": {
      const length = node.get("length");
      if (length) expression(w, length);
      return sequenceOf(typeOf(w, node.get("element")));
    }
    case "tuple_type":
      return tupleOf(typeArgumentsOf(w, node));
    case "function_type": {
      const taken = partsOf(node.get("parameters")).map((each) =>
        typeOf(w, each.type === "parameter" ? each.get("type") : each),
      );
      return closure(
        taken.map((each) => parameter("", each, ParameterFlag.None)),
        typeOf(w, node.get("return_type")),
      );
    }
    case "identifier":
    case "type_identifier":
    case "scoped_identifier":
    case "scoped_type_identifier":
    case "generic_type":
      return namedType(w, node);
    default:
      expression(w, node!);
      return UNKNOWN;
  }
}

function namedType(w: Walk, node: SyntaxNode): Expression {
  const segments = segmentsOf(node);
  const last = segments.at(-1);
  if (!last || last.name === "_") return UNKNOWN;
  const own =
    segments[0]!.name !== "Self" ? undefined : segments.length === 1 ? w.self.value : w.self.associated.get(last.name);
  if (own) return own;
  const path = pathOf(w, segments, "type");
  w.refer(Use.Type, path, last);
  return instance(path, typeArgumentsOf(w, last.typeArguments));
}

/** Declares the item's type parameters in the current scope, each with its bounds from both places. */
export function declareTypeParameters(w: Walk, item: SyntaxNode): Expression[] {
  const declared = partsOf(item.get("type_parameters")).filter(
    ({ type }) => type === "type_parameter" || type === "const_parameter",
  );
  const predicates = partsOf(item.find("where_clause"));
  const names = declared.map((each) => each.get("name")?.text ?? "");
  const parameters = declared.map((each, position) => {
    const name = names[position]!;
    const local = w.scope.declare(name, undefined, { type: true });
    const clauses = [each, ...predicates.filter((predicate) => predicate.get("left")?.text === name)];
    typeOf(w, each.get("default_type"));
    local.values.push(typeParameter(name, anyBound(clauses.flatMap((clause) => boundsOf(w, clause.get("bounds"))))));
    return local.values[0]!;
  });
  for (const predicate of predicates) {
    const name = predicate.get("left")?.text ?? "";
    if (names.includes(name)) continue;
    const bounds = boundsOf(w, predicate.get("bounds"));
    // A method may ask more of its type's parameter.
    const outer = w.scope.find(name, true)?.values[0];
    if (outer?.name === name && outer.operand)
      w.scope.declare(name, typeParameter(name, union([outer.operand, ...bounds])), { type: true });
  }
  return parameters;
}
