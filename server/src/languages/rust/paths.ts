// Paths such as `crate::a::Type::new`, and `use` declarations.
import { Flag, Kind, ReferenceFlag, Use } from "../../facts/facts";
import {
  type Expression,
  foreign,
  instance,
  member,
  moduleNamed,
  NONE,
  union,
  UNKNOWN,
} from "../../syntax/expressions";
import type { Range } from "../../syntax/facts-builder";
import { Scope } from "../../syntax/scope";
import type { SyntaxNode } from "../../syntax/tree";
import { CRATE, isCapitalised, moduleName, PROGRAM, SUPER } from "./names";
import { preludeName, STANDARD_TYPES } from "./prelude";
import { typeArgumentsOf, typeOf } from "./types";
import { nameOf, type Walk } from "./walk";

export interface Segment extends Range {
  name: string;
  /** Set for a first segment that is a whole type, like `<T as Trait>`. */
  type?: SyntaxNode;
  typeArguments?: SyntaxNode;
}

export const segmentOf = (node: SyntaxNode): Segment => ({ name: nameOf(node), start: node.start, end: node.end });

export function segmentsOf(node: SyntaxNode | undefined): Segment[] {
  if (!node) return [];
  if (node.type.startsWith("scoped_")) return [...segmentsOf(node.get("path")), ...segmentsOf(node.get("name"))];
  if (node.type === "bracketed_type") return [{ ...segmentOf(node), type: node.firstNamed }];
  if (!node.type.startsWith("generic_")) return [segmentOf(node)];
  const segments = segmentsOf(node.firstNamed);
  if (segments.length > 0) segments.at(-1)!.typeArguments = node.get("type_arguments");
  return segments;
}

export const isNumberType = (name: string): boolean => /^([iu](8|16|32|64|128|size)|f32|f64)$/.test(name);

const isModuleKeyword = (name: string): boolean =>
  name === "self" || name === "super" || name === "crate" || name === "$crate";

/** The module that the leading `crate`, `self` and `super` mean, with their number. */
function anchorOf(w: Walk, segments: readonly Segment[]): [Expression, number] {
  const other = segments.findIndex(({ name }) => !isModuleKeyword(name));
  const count = other < 0 ? segments.length : other;
  if (segments[0]!.name.endsWith(CRATE)) return [moduleNamed(CRATE), count];
  const level = w.modules.length - 1 - segments.slice(0, count).filter(({ name }) => name === "super").length;
  return [level >= 0 ? w.definition(w.modules[level]!) : moduleNamed(SUPER.repeat(-level)), count];
}

/** Says whether the last segment is a value, a type, or a module that more segments will follow. */
export type Ending = "value" | "type" | "module";

/** What a path denotes. It mentions the types on the way, and leaves the last segment's reference to the caller. */
export function pathOf(w: Walk, segments: readonly Segment[], ending: Ending, isImport = false): Expression {
  const [head] = segments;
  if (!head) return UNKNOWN;
  // Such as `f64::NAN`.
  if (segments.length === 2 && isNumberType(head.name) && isCapitalised(segments[1]!.name)) return foreign(head.name);
  const isAnchored = isModuleKeyword(head.name) && (segments.length > 1 || ending === "module");
  let [target, position]: [Expression | undefined, number] = isAnchored ? anchorOf(w, segments) : [undefined, 0];
  for (; position < segments.length; position++) {
    const segment = segments[position]!;
    const { name, type } = segment;
    const isLast = position === segments.length - 1;
    const isModule = (!isLast || ending === "module") && !isCapitalised(name) && !type && !name.startsWith("$");
    if (type) target = typeOf(w, type);
    else if (target && w.standardModules.has(head.name) && STANDARD_TYPES.has(name))
      target = w.typeName(preludeName(name));
    else if (target) target = member(target, isModule ? moduleName(name) : name);
    else if (name === "Self") target = isLast ? (w.self.path ?? w.self.value) : w.self.value;
    else target = firstSegment(w, segment, isModule, isLast && ending === "value");
    if (isLast || isModule || type || (position === 0 && name === "Self")) continue;
    if (!isImport) w.refer(Use.Type, target, segment);
    // Through a value of the type, so that `Trait::method` reaches the implementations.
    target = instance(target, segment.typeArguments ? typeArgumentsOf(w, segment.typeArguments) : NONE);
  }
  return target ?? UNKNOWN;
}

function firstSegment(w: Walk, segment: Segment, isModule: boolean, isValue: boolean): Expression {
  const { name } = segment;
  if (name.startsWith("$")) return isValue && w.scope.find(name) ? w.name(name) : UNKNOWN;
  if (!isModule) return isValue ? w.name(name) : w.typeName(name);
  const module = w.typeName(moduleName(name));
  // It may be another crate, which then has to be built.
  const key = `${w.scope.container} ${name}`;
  if (!w.standardModules.has(name) && !w.loaded.has(key))
    w.using({ owner: w.file }, () => w.refer(Use.Load, module, segment));
  w.loaded.add(key);
  return module;
}

/** The code looks for a program that Cargo has built. Its name follows, as in `cargo_bin("name")`, or is not known. */
export function runProgram(w: Walk, at: Range): void {
  const name = /^\w*!?\(\s*"(?:CARGO_BIN_EXE_)?([\w-]+)"/.exec(w.source.slice(at.start, at.start + 120))?.[1] ?? "";
  w.using({ referenceFlags: ReferenceFlag.Uncertain }, () =>
    w.refer(Use.Value, member(w.load(PROGRAM + name, at), "main"), at),
  );
}

export function bindAlias(w: Walk, name: string, value: Expression, at: Range): void {
  if (w.itemScope) w.itemScope.declare(name, value, { alias: true });
  else w.define({ name, kind: Kind.Alias, at, value, flags: Flag.Exported, parent: w.modules.at(-1), hoisted: true });
}

export function useTree(w: Walk, node: SyntaxNode | undefined, prefix: readonly Segment[] = []): void {
  if (!node) return;
  switch (node.type) {
    case "use_list":
      for (const item of node.namedChildren) useTree(w, item, prefix);
      return;
    case "scoped_use_list":
      return useTree(w, node.get("list"), [...prefix, ...segmentsOf(node.get("path"))]);
    case "use_wildcard": {
      const source = pathOf(w, [...prefix, ...segmentsOf(node.firstNamed)], "module", true);
      if (!w.itemScope) return bindAlias(w, "*", source, node);
      // Only the rest of the block sees these names, and they hide the module's.
      const parent = w.define({
        name: "{}",
        kind: Kind.Module,
        at: node,
        flags: Flag.MembersInScope | Flag.Local,
        parent: w.containerInScope,
      });
      w.define({ name: "*", kind: Kind.Alias, at: node, value: source, parent });
      w.scope = new Scope(w.scope, parent.index);
      return;
    }
    default:
      return useName(
        w,
        [...prefix, ...segmentsOf(node.type === "use_as_clause" ? node.get("path") : node)],
        node.get("alias"),
      );
  }
}

/** A name in lower case may be a function, a module or both. */
function useName(w: Walk, written: Segment[], alias: SyntaxNode | undefined): void {
  const isOnlyModule = written.length === 1 || isModuleKeyword(written.at(-1)?.name ?? "");
  const segments = written.length > 1 && written.at(-1)!.name === "self" ? written.slice(0, -1) : written;
  const last = segments.at(-1);
  if (!last) return;
  const name = alias ? nameOf(alias) : last.name;
  const meanings = new Map<string, Expression>();
  const isOwnName = segments[0]!.name === name;
  if (isCapitalised(last.name) ? !isOwnName : !isOnlyModule) meanings.set(name, pathOf(w, segments, "type", true));
  if (!isCapitalised(last.name) && !isOwnName) meanings.set(moduleName(name), pathOf(w, segments, "module", true));
  if (!isCapitalised(last.name) && w.standardModules.has(segments[0]!.name)) w.standardModules.add(name);
  if (!isModuleKeyword(segments[0]!.name) && segments.length > 1) w.origins.set(name, segments[0]!.name);
  if (meanings.size > 0) w.refer(Use.Import, union([...meanings.values()]), last);
  if (name !== "_") for (const [bound, value] of meanings) bindAlias(w, bound, value, last);
}
