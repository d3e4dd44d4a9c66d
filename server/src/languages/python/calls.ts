// Calls, and the built-in functions that say more than a call does: `super`, `cast`, `getattr` and the like.
import { ANY_MEMBER, Flag, Op, Use } from "../../facts/facts";
import {
  ANY_ARGUMENTS,
  call,
  construct,
  type Expression,
  foreign,
  named,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import { firstAnswer } from "../../syntax/plugin";
import type { SyntaxNode } from "../../syntax/tree";
import { noteElement } from "./assignments";
import { denotedBy, importComputed, readGlobals, scanPackage, uncertainly } from "./by-name";
import { noteStored } from "./decorators";
import { expression, memberOf, use } from "./expressions";
import { askForFixtures } from "./fixtures";
import { looksLikePath, textIn } from "./texts";
import { instanceOfAny, typeOf } from "./types";
import { argumentsOf, bare, dottedName, isStarred, lastName, literalText, NUMBER, type Walk } from "./walk";

/** They keep what they are given, and run none of it. */
const STORING_CALLS = new Set([
  "dict",
  "list",
  "tuple",
  "set",
  "frozenset",
  "OrderedDict",
  "MappingProxyType",
  "partial",
  "partialmethod",
  "staticmethod",
  "classmethod",
  "property",
]);
const CLASS_NAME = /^_*[A-Z]/;

export function invocation(w: Walk, node: SyntaxNode): Expression {
  const callee = bare(node.children[0]!);
  const nodes = argumentsOf(node);
  const name = w.qualified(callee);
  const written = { node, callee, name };
  const answer = firstAnswer(w.hooks, (hooks) => hooks.call?.(written));
  if (answer) return answer;
  const { stores } = w;
  w.stores = false;
  const result = builtIn(w, node, name, nodes) ?? ordinaryCall(w, callee, lastName(name), nodes, stores);
  w.stores = stores;
  const isPath = callee.lastNamed?.text === "format" && looksLikePath(node);
  return firstAnswer(w.hooks, (hooks) => hooks.text?.(written)) ?? (isPath ? textIn(w, node) : result);
}

/** Of a call's arguments only the paths are kept, for a helper that requests them. */
const pathIn = (w: Walk, node: SyntaxNode): Expression => (looksLikePath(node) ? textIn(w, node) : UNKNOWN);

function ordinaryCall(w: Walk, callee: SyntaxNode, name: string, nodes: SyntaxNode[], stores: boolean): Expression {
  const counted =
    w.expectsMisfit || nodes.some(isStarred)
      ? ANY_ARGUMENTS
      : nodes.map((each) =>
          each.type === "keyword_argument"
            ? named(each.children[0]!.text, pathIn(w, each.lastNamed!))
            : pathIn(w, each),
        );
  const ownClass = isOwnClass(w, callee) ? w.method!.holder.draft : undefined;
  // A subclass may take other arguments.
  if (ownClass) w.refer(Use.Call, w.definition(ownClass), callee.get("attribute") ?? callee, ANY_ARGUMENTS);
  // `Box[int]()` calls `Box`.
  const isSpecialised =
    callee.type === "subscript" && /(^|\.)_*[A-Z]\w*[a-z]\w*$/.test(dottedName(callee.children[0]!) ?? "");
  if (isSpecialised) for (const each of callee.all("subscript")) expression(w, each);
  const target = ownClass ? UNKNOWN : use(w, isSpecialised ? callee.children[0]! : callee, Use.Call, counted);

  w.stores = stores && STORING_CALLS.has(name);
  // A logger is named after its module, and does not import it.
  const visited =
    /^(get_?logger|assert(No)?Logs)$/i.test(name) && literalText(nodes[0]) ? 1 : mentionPatched(w, callee, nodes);
  const values = nodes.slice(visited).map((each) => expression(w, each));
  if (ownClass) return w.receiver(ownClass);
  w.handOver(target, values, callee);
  if (name === "getfixturevalue" || name === "usefixtures") askForFixtures(w, nodes);
  if (/^(append|add|setdefault|insert)$/.test(name)) noteStored(w, callee.children[0], nodes.at(-1));
  if (/^(append|add|insert)$/.test(name)) noteElement(w, callee.children[0], foreign("list", values.slice(-1)));
  const firstUnplaced = nodes.findIndex((each) => each.type === "keyword_argument" || isStarred(each));
  return (CLASS_NAME.test(name) ? construct : call)(
    target,
    firstUnplaced < 0 ? values : values.slice(0, firstUnplaced),
  );
}

/**
 * Replacing or probing a member runs neither it nor the rest of its module, but fails once the member is gone.
 * Returns how many of the arguments it has visited.
 */
function mentionPatched(w: Walk, callee: SyntaxNode, [first, second]: readonly SyntaxNode[]): number {
  if (!first || !/(^|\.)(patch(\.object)?|(set|del|has)attr)$/.test(dottedName(callee) ?? "")) return 0;
  const [denoted, name] = [denotedBy(w, first), literalText(second)];
  const mention = (target: Expression, at: SyntaxNode): void => uncertainly(w, () => w.refer(Use.Type, target, at));
  if (denoted) {
    mention(denoted, first);
    return 1;
  }
  if (name === undefined || isStarred(first)) return 0;
  mention(memberOf(w, first, name), second!);
  return 2;
}

/** `cls`, `type(self)` or `self.__class__`. */
function isOwnClass({ method }: Walk, callee: SyntaxNode): boolean {
  if (method?.self === undefined || callee.end - callee.start > 40) return false;
  const { text } = callee;
  return method.receivesClass
    ? text === method.self
    : text === `type(${method.self})` || text === `${method.self}.__class__`;
}

function builtIn(w: Walk, node: SyntaxNode, name: string, nodes: SyntaxNode[]): Expression | undefined {
  if (w.module.members.has(name)) return undefined;
  const [first, second] = nodes;
  switch (name) {
    case "super":
      return w.method && w.receiver(w.method.holder.draft, Op.Super);
    case "type":
      return first && !second ? expression(w, first) : undefined;
    case "isinstance":
    case "issubclass":
      if (!first || !second) return undefined;
      expression(w, first);
      instanceOfAny(w, second);
      return NUMBER;
    case "typing.cast":
    case "typing_extensions.cast":
      if (!first || !second) return undefined;
      expression(w, second);
      return typeOf(w, first);
    case "copy.copy":
    case "copy.deepcopy":
    case "dataclasses.replace":
      return nodes.map((each) => expression(w, each))[0];
    case "getattr":
      return first && second && reflectedMember(w, first, second, nodes.slice(2));
    case "pkgutil.iter_modules":
    case "pkgutil.walk_packages":
      if (first) scanPackage(w, first);
      return undefined;
    case "globals":
      readGlobals(w, node);
      return UNKNOWN;
    case "importlib.import_module":
    case "__import__":
    case "pytest.importorskip": {
      const specifier = literalText(first);
      if (first && !specifier) importComputed(w, first);
      return specifier ? w.load(specifier, first!) : undefined;
    }
    default:
      return undefined;
  }
}

function reflectedMember(w: Walk, object: SyntaxNode, key: SyntaxNode, fallbacks: SyntaxNode[]): Expression {
  const name = literalText(key);
  const target = memberOf(w, object, name ?? ANY_MEMBER);
  const others = [key, ...fallbacks].map((each) => expression(w, each)).slice(1);
  const isOwn = name === undefined && object.text === w.method?.self;
  // The member may be a subclass's, which only the flag reaches.
  if (isOwn) w.method!.holder.draft.flags |= Flag.Dynamic;
  uncertainly(w, () => w.refer(name === undefined ? Use.Call : Use.Value, target, key, ANY_ARGUMENTS));
  return name === undefined ? UNKNOWN : union([target, ...others]);
}
