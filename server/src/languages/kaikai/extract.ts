// The facts of a Kaikai file, from its tokens. No types are followed, and a local name hides a function throughout.
import { type Facts, Entry, Flag, Kind, ReferenceFlag, Use } from "../../facts/facts";
import { ANY_ARGUMENTS, member, moduleNamed, UNKNOWN } from "../../syntax/expressions";
import { FactsBuilder } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import type { Source } from "../language";
import { depthChange, group, scan } from "./scanner";

const KEYWORD =
  /^(fn|pub|let|var|if|else|match|case|when|with|handle|and|or|not|true|false|assert|use|for|as|where|requires|ensures|_)$/;
// prettier-ignore
const KINDS = new Map([["fn", Kind.Function], ["axiom", Kind.Function], ["const", Kind.Value], ["type", Kind.Type], ["effect", Kind.Type], ["protocol", Kind.Type]]);

/** The names that parameters, `let`, lambdas and match arms bind. */
function localsOf(source: string, signature: readonly SyntaxNode[], body: readonly SyntaxNode[]): Set<string> {
  const bound = signature.slice(signature.findIndex(({ type }) => type === "(" || type === "text") + 1);
  for (const [at, token] of body.entries()) {
    const isLet = token.text === "let" || token.text === "var";
    if (!isLet && token.type !== "->" && token.type !== "=>") continue;
    const step = isLet ? 1 : -1;
    const found: SyntaxNode[] = [];
    for (let other = at + step, depth = 0; body[other]; other += step) {
      const each = body[other]!;
      const isNewLine = !isLet && depth === 0 && source.slice(each.end, body[other + 1]!.start).includes("\n");
      const isSeparator = depth === 0 && (/^(=|;|->|=>)$/.test(each.type) || (each.type === ":" && isLet));
      depth += depthChange(each) * step;
      if (isNewLine || isSeparator || depth < 0) break;
      // What follows a guard's keyword is code, not a pattern.
      if (each.text === "if" || each.text === "when") found.length = 0;
      else if (body[other + 1]?.type !== "(") found.push(each);
      if (token.type === "=>" && depth === 0) break;
    }
    bound.push(...found);
  }
  return new Set(
    bound.filter((token) => token.type === "identifier" && /^[a-z_]/.test(token.text)).map(({ text }) => text),
  );
}

function references(
  w: FactsBuilder,
  tokens: readonly SyntaxNode[],
  locals: ReadonlySet<string>,
  use = Use.Value,
): void {
  for (const [at, token] of tokens.entries()) {
    const { text } = token;
    if (token.type !== "identifier" || KEYWORD.test(text)) continue;
    const [next, before] = [tokens[at + 1], tokens[at - 1]];
    const isCalled = use !== Use.Type && next?.type === "(" && next.start === token.end;
    const how = isCalled ? Use.Call : /^[A-Z][a-z]/.test(text) ? Use.Type : use;
    const qualifier = before?.type === "." && tokens[at - 2]?.type !== "." ? tokens[at - 2] : undefined;
    const isModule = qualifier?.type === "identifier" && !locals.has(qualifier.text) && tokens[at - 3]?.type !== ".";
    // Any call may be of a protocol's operation.
    if (isCalled && !isModule && !(locals.has(text) && !qualifier))
      w.refer(Use.Call, member(UNKNOWN, text), token, ANY_ARGUMENTS);
    if (isModule) w.refer(how, member(w.name(qualifier.text), text), token, ANY_ARGUMENTS);
    else if (qualifier ? isCalled : !locals.has(text) && next?.type !== ":" && !(next?.type === "." && how === use)) {
      // Which function `x.f()` means depends on the type of x.
      w.referenceFlags = qualifier ? ReferenceFlag.Uncertain : ReferenceFlag.None;
      w.refer(how, w.name(text), token, ANY_ARGUMENTS);
      w.referenceFlags = ReferenceFlag.None;
    }
  }
}

function importDeclaration(w: FactsBuilder, node: SyntaxNode): void {
  const { children } = node;
  const end = children.findIndex(({ text }) => text === "{" || text === "as");
  const names = (tokens: SyntaxNode[]): SyntaxNode[] => tokens.filter(({ type }) => type === "identifier");
  const [path, rest] = [
    names(children.slice(1, end < 0 ? undefined : end)),
    end < 0 ? [] : names(children.slice(end + 1)),
  ];
  const last = path.at(-1);
  if (!last) return;
  w.ignore(node);
  const specifier = path.map(({ text }) => text).join(".");
  const module = w.load(specifier, last);
  const selects = children[end]?.type === "{";
  w.alias((selects ? last : (rest[0] ?? last)).text, module, last);
  if (!selects) w.alias("*", moduleNamed(specifier), last);
  else for (const name of rest) w.alias(name.text, member(module, name.text), name);
}

/** `node` holds tokens, of which the one at `keyword` says what it declares. */
function definition(w: FactsBuilder, node: SyntaxNode, keyword: number, kind: Kind, flags: Flag): void {
  const tokens = node.children;
  const at = tokens[keyword + 1];
  if (!at) return;
  let depth = 0;
  const start = tokens.findIndex(
    (token) => (depth += depthChange(token)) === depthChange(token) && /^[={]$/.test(token.type),
  );
  const [signature, code] = start < 0 ? [tokens, []] : [tokens.slice(0, start), tokens.slice(start)];
  const body = group("body", code, w.source);
  node.children = code.length > 0 ? [...signature, body] : signature;
  const name = at.type === "identifier" ? at.text : `${tokens[keyword]!.text} ${at.text}`;
  const draft = w.define({
    name,
    kind,
    at,
    node,
    body,
    flags: flags | Flag.LooseSignature,
  });
  if (name === "main") draft.entry = Entry.Program;
  const header = signature.slice(keyword + 1);
  const locals = localsOf(w.source, header, code);
  w.within(draft, () => {
    references(w, header.slice(1), locals, Use.Type);
    references(w, code, locals, kind === Kind.Type ? Use.Type : Use.Value);
  });
  if (kind !== Kind.Type) return;
  // A variant's constructor stands for its type.
  for (const [index, token] of code.entries()) {
    if (
      /^[=|]$/.test(code[index - 1]?.type ?? "") &&
      /^[A-Z]/.test(token.text) &&
      token.text !== name &&
      code.some(({ type }) => type === "|")
    ) {
      w.alias(token.text, w.definition(draft), token, flags);
    }
  }
}

function implementation(w: FactsBuilder, node: SyntaxNode): void {
  const tokens = node.children;
  const starts: number[] = [];
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (depth === 1 && token.text === "fn") starts.push(at);
    depth += depthChange(token);
  }
  const at = tokens[tokens.findIndex(({ text }) => text === "for") + 1];
  if (!at || starts.length === 0) return;
  const methods = starts.map((start, index) =>
    group("declaration", tokens.slice(start, starts[index + 1] ?? -1), w.source),
  );
  node.children = [...tokens.slice(0, starts[0]), ...methods, tokens.at(-1)!];
  // Operators and interpolation call these too, on values that are made in no particular place.
  const holder = w.define({ name: at.text, kind: Kind.Type, at, node, flags: Flag.OutwardOnly | Flag.MayRunOnLoad });
  w.within(holder, () => methods.forEach((method) => definition(w, method, 0, Kind.Function, Flag.Implicit)));
}

export function extract({ text, isCompared }: Source): Facts {
  const tree = scan(text);
  const w = new FactsBuilder(text);
  for (const node of tree.root.children) {
    const words = node.children.slice(0, 7).map((token) => token.text);
    const keyword = words.findIndex((word) => KINDS.has(word));
    if (words[0] === "import") importDeclaration(w, node);
    else if (words[0] === "#[" && words[1] === "doc") w.ignore(node);
    else if (words[0] === "impl" || words[1] === "impl") implementation(w, node);
    else if (words[0] === "test" || words[0] === "check") definition(w, node, 0, Kind.Function, Flag.Test);
    else if (words[0] === "bench") definition(w, node, 0, Kind.Function, Flag.TestCode);
    else if (keyword >= 0)
      definition(w, node, keyword, KINDS.get(words[keyword]!)!, words[0] === "pub" ? Flag.Exported : Flag.None);
  }
  return w.finish(tree, isCompared && { redundant: new Set([";"]), transparent: new Set() });
}
