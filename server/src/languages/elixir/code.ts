// Visits Elixir code for the calls, captures, structs and modules that it uses.
import { Flag, Kind, Use } from "../../facts/facts";
import { ANY_ARGUMENTS, content, type Expression, member, UNKNOWN } from "../../syntax/expressions";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { attribute, definitionCall } from "./definitions";
import { aliasKey, INJECTED } from "./names";
import { template } from "./templates";
import { argumentsOf, namesModule, optionOf, type Walk } from "./walk";

export function visitChildren(w: Walk, node: SyntaxNode | undefined): void {
  for (const child of node?.children ?? []) if (child.named) visit(w, child);
}

export function visit(w: Walk, node: SyntaxNode, piped?: SyntaxNode): void {
  if (namesModule(node)) return w.refer(Use.Value, w.moduleAt(node.text), node);
  const [operator, operand] = [node.get("operator")?.type, node.get("operand")];
  if (node.type === "call") return call(w, node, piped);
  if (node.type === "identifier" && piped) return w.refer(Use.Call, w.name(node.text), node, ANY_ARGUMENTS);
  if (node.type === "struct" && namesModule(node.firstNamed))
    return w.refer(Use.Call, w.moduleAt(node.text), node, ANY_ARGUMENTS);
  if (node.type === ERROR) return w.broken(node, (part) => visit(w, part));
  if (operator === "@" && operand) return attribute(w, node, operand);
  if (operator === "|>" && node.get("left") && node.get("right")) {
    visit(w, node.get("left")!);
    return visit(w, node.get("right")!, node.get("left"));
  }
  // In `&name/1`, a bare name is a function.
  const captured = operator === "&" && operand?.get("operator")?.type === "/" ? operand.get("left") : undefined;
  if (captured?.type === "identifier") return w.refer(Use.Value, w.name(captured.text), captured);
  if (node.type === "sigil" && node.find("sigil_name")?.text === "H")
    return template(w, node, (name) => w.moduleAt(name));
  // `{Module, :function, arguments}`, and `apply` with the same three.
  const [module, name] = node.type === "tuple" || node.type === "arguments" ? node.namedChildren : [];
  if (namesModule(module) && name?.type === "atom" && node.namedChildren.length === 3) {
    w.refer(Use.Value, member(w.moduleAt(module.text), name.text.slice(1)), name);
  }
  visitChildren(w, node);
}

function call(w: Walk, node: SyntaxNode, piped: SyntaxNode | undefined): void {
  const target = node.get("target");
  const [holder, name] = target?.type === "dot" ? [target.get("left"), target.get("right")] : [undefined, target];
  const visitBlock = (): void => visitChildren(w, node.find("do_block"));
  if (
    !holder &&
    name &&
    (definitionCall(w, node, name.text) ||
      directive(w, node, name.text) ||
      w.hooks.some((hooks) => hooks.macro?.(node, name.text, visitBlock)))
  )
    return;
  if (name && namesModule(holder)) {
    const called = member(w.moduleAt(holder.text), name.text);
    w.refer(Use.Receiver, called, holder);
    w.refer(Use.Call, called, name, ANY_ARGUMENTS);
  } else if (holder) {
    visit(w, holder);
    // Without parentheses it reads a field, and an atom names a module of Erlang's.
    if (name && node.find("arguments") && holder.type !== "atom")
      w.refer(Use.Call, member(UNKNOWN, name.text), name, ANY_ARGUMENTS);
  } else if (name?.type === "identifier") {
    w.refer(Use.Call, w.name(name.text), name, ANY_ARGUMENTS);
    for (const hooks of w.hooks) hooks.call?.(name, piped ? [piped, ...argumentsOf(node)] : argumentsOf(node));
    // `plug :check` names a function of this module.
    const plugged = /^(plug|setup|setup_all)$/.test(name.text) ? argumentsOf(node)[0] : undefined;
    for (const atom of plugged ? [plugged, ...plugged.children].filter(({ type }) => type === "atom") : [])
      w.refer(Use.Value, w.name(atom.text.slice(1)), atom);
  }
  const { isQuoted } = w;
  w.isQuoted ||= name?.text === "quote";
  for (const part of node.namedChildren) if (part !== target || name?.type === "call") visit(w, part);
  w.isQuoted = isQuoted;
}

/** Imports hold for the whole file. They are exported, because its templates take them over. */
export function bringIn(w: Walk, name: string, value: Expression, at: SyntaxNode): void {
  const { module } = w;
  if (w.isQuoted && module) {
    module.injected ??= w.define({ name: INJECTED, kind: Kind.Value, at, parent: module.type, hoisted: true });
    if (name === "*") module.injected.supertypes.push(value);
    else w.define({ name, kind: Kind.Alias, at, value, parent: module.injected, hoisted: true });
  }
  w.define({
    name,
    kind: Kind.Alias,
    at,
    value,
    flags: name === "*" ? Flag.Exported : Flag.None,
    parent: w.file,
    hoisted: true,
  });
}

function alias(w: Walk, node: SyntaxNode, written: SyntaxNode): void {
  const several =
    written.type === "dot" && written.get("right")?.type === "tuple" ? written.get("right")!.namedChildren : undefined;
  const names = several?.map(({ text }) => `${written.get("left")?.text}.${text}`) ?? [written.text];
  for (const full of names.map((name) => w.fullName(name))) {
    const short = optionOf(node, "as")?.text ?? full.slice(full.lastIndexOf(".") + 1);
    w.aliases.set(short, full);
    if (w.isQuoted) bringIn(w, short, w.typeName(full), written);
    if (w.aliasTargets.has(short)) continue;
    w.aliasTargets.set(short, full);
    w.define({
      name: aliasKey(short),
      kind: Kind.Alias,
      at: written,
      value: w.typeName(full),
      flags: Flag.Exported,
      parent: w.file,
      hoisted: true,
    });
  }
}

/** `alias`, `require`, `import` and `use`; false for any other call. */
function directive(w: Walk, node: SyntaxNode, name: string): boolean {
  const [written, ...rest] = /^(alias|require|import|use)$/.test(name) ? argumentsOf(node) : [];
  if (!written) return false;
  if (name === "alias" || name === "require") {
    if (name === "alias" || optionOf(node, "as")) alias(w, node, written);
    if (w.functionDepth === 0) w.ignore(node);
    return true;
  }
  const module = w.moduleAt(written.text);
  const only = name === "import" ? optionOf(node, "only")?.find("keywords") : undefined;
  for (const key of only?.namedChildren.flatMap((pair) => pair.get("key") ?? []) ?? []) {
    const imported = key.text.trim().slice(0, -1);
    bringIn(w, imported, member(module, imported), key);
  }
  if (!only) bringIn(w, "*", name === "use" ? content(member(module, INJECTED)) : module, written);
  if (name === "import") return true;
  w.refer(Use.Call, member(module, "__using__"), written, ANY_ARGUMENTS);
  // `use Web, :controller` calls the function of that name.
  if (rest[0]?.type === "atom") w.refer(Use.Call, member(module, rest[0].text.slice(1)), rest[0], ANY_ARGUMENTS);
  for (const option of rest) visit(w, option);
  return true;
}
