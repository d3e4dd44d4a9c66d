// What decorators say about a definition: how it is called, and who else may call it.
import { Flag, Kind, ReferenceFlag, Use } from "../../facts/facts";
import { ANY_ARGUMENTS, call, type Expression, member, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { expression, use } from "./expressions";
import { REGISTRY } from "./specifiers";
import { bare, dottedName, lastName, type Walk } from "./walk";

export interface Decorator {
  node: SyntaxNode;
  /** Without its arguments. */
  callee: SyntaxNode;
  /** The last part of its name, as its own module spells it. */
  name: string;
}

/** These leave a function's parameters as they are, and hand it to nobody. */
const TRANSPARENT =
  /^(staticmethod|classmethod|abstract\w+|override|final|overload|cache|lru_cache|(async)?contextmanager|deprecated|no_type_check|\w*property|setter|getter|deleter|dataclass|define|frozen|total_ordering|unique|runtime_checkable|wraps)$/;
/** The standard library's own decorators, and these others, hand the function to nobody. */
const WRAPS =
  /^(functools|typing(_extensions)?|contextlib|dataclasses|abc|attrs?|django\.(db\.transaction|utils|views|contrib\.auth)|tenacity|cachetools|numba)\./;
/** A library's decorator cannot be read, so its name has to tell that it keeps the function to call it later. */
const REGISTERS =
  /regist|receiver|listen|subscribe|connect|hook|handler|callback|validat|serializer|^(on|before|after)(_|$)|^(given|when|then|step|event|signal|shared_task)$/i;

export function decoratorsOf(w: Walk | undefined, whole: SyntaxNode): Decorator[] {
  return whole.children.flatMap((each) => {
    const node = each.type === "decorator" && each.firstNamed ? bare(each.firstNamed) : undefined;
    const callee = node?.type === "call" ? node.children[0]! : node;
    return node && callee
      ? [{ node, callee, name: lastName(w ? w.qualified(callee) : (dottedName(callee) ?? "")) }]
      : [];
  });
}

export const isTransparent = ({ name }: Decorator): boolean => TRANSPARENT.test(name);

/** Visits the decorators, and returns what they make of `value`. `draft` is undefined for a closure. */
export function applyDecorators(
  w: Walk,
  decorators: readonly Decorator[],
  value: Expression,
  draft?: Draft,
): Expression {
  const isOwner = draft !== undefined && !(draft.flags & Flag.Local);
  const visited = decorators.map((decorator) =>
    w.using({ owner: isOwner ? draft : w.owner, stores: false, registry: undefined }, () => {
      const { node, callee } = decorator;
      // `@name.setter` does not read the property.
      if (/^(setter|getter|deleter)$/.test(decorator.name) && callee.children[0]?.type === "identifier") return UNKNOWN;
      const isActive = isOwner && !isTransparent(decorator);
      const isExplained = isActive && w.hooks.some((hooks) => hooks.decorator?.(decorator, draft));
      if (isActive && !isExplained) register(w, decorator, draft);
      return w.using({ runsOnLoad: w.runsOnLoad && !isExplained }, () =>
        node === callee ? use(w, node, Use.Call, ANY_ARGUMENTS) : expression(w, node),
      );
    }),
  );
  return visited.reduceRight(
    (inner, each, index) => (isTransparent(decorators[index]!) ? inner : call(each, [inner])),
    value,
  );
}

/** The holder is the object in `@app.command`, or the table that a decorator of the repository fills. */
function register(w: Walk, { callee, name }: Decorator, draft: Draft): void {
  const [head, ...rest] = dottedName(callee)?.split(".") ?? [];
  if (head === undefined || /^(pytest|unittest|mock)\./.test(w.qualified(callee))) return;
  const denoted = (path: readonly string[]): Expression => path.reduce(member, w.variable(head));
  const isOwnObject = rest.length > 0 && (w.module.members.has(head) || w.namespace?.members.has(head));
  if (!isOwnObject && REGISTERS.test(name)) draft.flags |= draft.kind === Kind.Type ? Flag.MayRunOnLoad : Flag.Implicit;
  else if (!WRAPS.test(w.qualified(callee)) && !(draft.flags & Flag.Global))
    w.decorateUnexplained(draft, denoted(rest), callee);
  w.using({ referenceFlags: ReferenceFlag.Uncertain }, () => {
    w.refer(Use.Register, member(denoted(rest), REGISTRY), callee);
    for (let length = 0; length < rest.length; length++) w.refer(Use.Register, denoted(rest.slice(0, length)), callee);
  });
  if (rest.length > 0) w.registry = callee.children[0];
}

/** A function that puts one of its parameters in a table of the module registers whatever it decorates. */
export function noteStored(w: Walk, table: SyntaxNode | undefined, stored: SyntaxNode | undefined): void {
  while (table?.type === "subscript") table = table.children[0];
  if (table?.type !== "identifier" || stored?.type !== "identifier" || !w.frame?.parameters.has(stored.text)) return;
  if (w.owner.kind !== Kind.Function || w.scope.find(table.text)) return;
  w.define({ name: REGISTRY, kind: Kind.Alias, at: table, parent: w.owner, value: w.name(table.text), hoisted: true });
}
