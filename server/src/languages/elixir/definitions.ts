// Modules, functions and attributes. All else in a module's body is code that may concern every function in it.
import { Flag, Kind, Use } from "../../facts/facts";
import { ANY_ARGUMENTS, member, UNKNOWN } from "../../syntax/expressions";
import type { SyntaxNode } from "../../syntax/tree";
import { bringIn, visit, visitChildren } from "./code";
import { TEMPLATES } from "./names";
import { argumentsOf, optionOf, type Walk } from "./walk";

const DEFINES_FUNCTION = /^def(p|macrop?|guardp?|delegate|np?)?$/;
const INERT_ATTRIBUTE =
  /^(moduledoc|doc|typedoc|spec|typep?|opaque|(macro)?callback|optional_callbacks|impl|deprecated|dialyzer)$/;
/** The callbacks of OTP, Plug, LiveView and Mix, which are often written without `@impl`. */
const CALLBACK =
  /^(init|call|mount|render|update|terminate|code_change|child_spec|start_link|start|run|perform|handle_\w+|on_mount|__\w+__)$/;

function moduleDefinition(w: Walk, node: SyntaxNode, keyword: string, at: SyntaxNode): void {
  const { module, aliases, scope, current } = w;
  const implemented = keyword === "defimpl" ? w.fullName(optionOf(node, "for")?.text ?? "__MODULE__") : undefined;
  const isNested = module && implemented === undefined && !at.text.startsWith("__MODULE__");
  const name = isNested
    ? `${module.type.name}.${at.text}`
    : [w.fullName(at.text), implemented].filter(Boolean).join(".");
  if (isNested) aliases.set(at.text.split(".")[0]!, `${module.type.name}.${at.text.split(".")[0]}`);
  const type = w.define({ name, kind: Kind.Type, at, flags: Flag.Exported | Flag.MembersInScope, parent: w.file });
  type.extent = node;
  if (!module) {
    w.ignore(node);
    bringIn(w, "*", w.definition(type), at);
  }
  [w.module, w.aliases] = [{ type, functions: new Map(), implementsNext: false }, new Map(aliases)];
  w.within(type, () => {
    w.refer(Use.Load, w.definition(w.file), at);
    w.owner = w.file;
    if (!module) w.load(TEMPLATES, at);
    for (const statement of node.find("do_block")?.namedChildren ?? []) {
      w.charge(statement, w.file, "body");
      w.module!.implementsNext ||= implemented !== undefined;
      visit(w, statement);
    }
  });
  w.ignore(node);
  Object.assign(w, { module, aliases, scope, current });
}

function functionDefinition(w: Walk, node: SyntaxNode, keyword: string, head: SyntaxNode): boolean {
  const module = w.module!;
  const signature = head.get("operator")?.type === "when" ? head.get("left") : head;
  const at = signature?.type === "call" ? signature.get("target") : signature;
  if (at?.type !== "identifier" || at.text === "unquote") return false;
  const isPrivate = keyword.endsWith("p");
  const draft =
    module.functions.get(at.text) ??
    w.define({
      name: at.text,
      kind: Kind.Function,
      at,
      node,
      flags: Flag.LooseSignature | (isPrivate ? Flag.Private : 0),
    });
  module.functions.set(at.text, draft);
  if (!isPrivate && (module.implementsNext || CALLBACK.test(at.text))) draft.flags |= Flag.Implicit;
  module.implementsNext = false;
  draft.extent = { start: draft.extent.start, end: node.end };
  w.charge(node, draft, "body");
  w.charge(head, draft, "signature");
  w.within(draft, () => {
    // What the module's body runs or injects bears on each of its functions.
    w.refer(Use.Load, w.definition(w.file), at);
    visitChildren(w, signature!.find("arguments"));
    if (head !== signature && head.get("right")) visit(w, head.get("right")!);
    const [delegate, as] = keyword === "defdelegate" ? [optionOf(node, "to"), optionOf(node, "as")] : [];
    if (delegate)
      return w.refer(
        Use.Call,
        member(w.moduleAt(delegate.text), as?.text.slice(1) ?? at.text),
        as ?? at,
        ANY_ARGUMENTS,
      );
    const code = [...argumentsOf(node).slice(1), ...(node.find("do_block")?.namedChildren ?? [])];
    for (const part of code) visit(w, part);
    // A protocol's function has no body, and calls its implementations.
    if (code.length === 0 && !head.text.includes("\\\\"))
      w.refer(Use.Call, member(UNKNOWN, at.text), at, ANY_ARGUMENTS);
  });
  return true;
}

/** Visits a call that defines a module or a function; false for any other. What a macro defines counts as the macro. */
export function definitionCall(w: Walk, node: SyntaxNode, keyword: string): boolean {
  const first = keyword.startsWith("def") && w.functionDepth === 0 && !w.isQuoted ? argumentsOf(node)[0] : undefined;
  if (!first) return false;
  if (!/^def(module|protocol|impl)$/.test(keyword))
    return w.module !== undefined && DEFINES_FUNCTION.test(keyword) && functionDefinition(w, node, keyword, first);
  moduleDefinition(w, node, keyword, first);
  return true;
}

export function attribute(w: Walk, node: SyntaxNode, operand: SyntaxNode): void {
  const at = operand.get("target") ?? operand;
  const name = `@${at.text}`;
  if (operand.type !== "call") return w.refer(Use.Value, w.name(name), at);
  if (at.type !== "identifier") return visit(w, operand);
  if (w.module && at.text === "impl") w.module.implementsNext = true;
  if (INERT_ATTRIBUTE.test(at.text)) return w.ignore(node);
  // One that nothing here reads is read by the compiler or a macro.
  const isRead =
    w.module &&
    w.functionDepth === 0 &&
    new RegExp(
      `${name.replace("?", "\\?")}(?![\\w?!]| +[\\w"'[{%:~&-])|[^\\s] *${name.replace("?", "\\?")}(?![\\w?!])`,
    ).test(w.source);
  if (!isRead) return visitChildren(w, operand.find("arguments"));
  w.within(w.define({ name, kind: Kind.Value, at, node }), () => {
    w.runsOnLoad = false;
    visitChildren(w, operand.find("arguments"));
  });
}
