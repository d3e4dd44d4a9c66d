// A project often has its own stand-in for what a library provides. Removing it breaks nothing: the library's takes over.
// Libraries are not read, so this goes by signs, and any one of them keeps a use from being called broken.
//     static size_t strlcpy(char *to, const char *from, size_t size)   // removed, and <bsd/string.h> included
// Names that are always in scope need none of this: they resolve to the library, by `isBuiltIn` or by the extractor.
import { append } from "../base/collections";
import type { ChangedFile } from "../change/changed-definitions";
import { Flag, Kind, Op, RECEIVER_TYPE, ReferenceFlag, Use } from "../facts/facts";
import { type Edge, EdgeUse, type Entity, type SourceFile } from "../graph/model";

/** A member that went with its type is whatever that type was. */
function outermostGone(gone: Entity): Entity {
  const { parent } = gone;
  return parent?.isGone && parent.kind === Kind.Type ? outermostGone(parent) : gone;
}

/** It declares a receiver, or is a static method that the call tries where the receiver has none. */
function isExtensionFunction(target: Entity, { file, reference }: Edge): boolean {
  const { facts } = target.file;
  return (
    facts.items(target.definition.typeParameters).some((each) => facts.name(each) === RECEIVER_TYPE) ||
    (target.has(Flag.Static) && (file.facts.flags(reference) & ReferenceFlag.MustFit) !== 0)
  );
}

const hasLibraryName = (target: Entity, edge: Edge): boolean =>
  edge.file.rules?.calls.isLibraryName?.(
    target.name,
    target.file.facts.notes.packageName,
    isExtensionFunction(target, edge),
  ) ?? false;

function loadsOf({ facts }: SourceFile): string[] {
  const specifiers: string[] = [];
  for (let reference = 0; reference < facts.referenceCount; reference++) {
    const target = facts.target(reference);
    if (facts.use(reference) === Use.Load && facts.op(target) === Op.Module) specifiers.push(facts.name(target));
  }
  return specifiers;
}

function gainedForeignInclude(file: SourceFile): boolean {
  if (!file.rules?.names.separateDeclarations) return false;
  const earlier = new Set(file.base && loadsOf(file.base));
  return loadsOf(file).some((specifier) => !earlier.has(specifier) && file.modules.get(specifier) === "foreign");
}

const gainedWildcard = ({ base, entities }: SourceFile): boolean =>
  base !== undefined && entities.some(({ name, before }) => name === "*" && !before);

/** With no declaration of the project's own in sight, the use compiled by a library's. */
const wasUndeclared = (gone: Entity, visible: readonly SourceFile[]): boolean =>
  gone.kind === Kind.Function && !gone.has(Flag.Abstract | Flag.Private) && !visible.includes(gone.file.successor!);

/** What a file's uses of removed definitions name, by reference, and the files that it loads. */
function edgesOf(file: SourceFile): { gone: Map<number, Entity[]>; included: SourceFile[] } {
  const gone = new Map<number, Entity[]>();
  const included: SourceFile[] = [];
  for (const { to, use, reference } of file.edges) {
    if (to && use === EdgeUse.Load) included.push(to.file);
    else if (to?.isGone) append(gone, reference, outermostGone(to));
  }
  return { gone, included };
}

/** Gives the test for whether a library may now provide what a use of something removed names. */
export function libraryTakeover(changed: readonly ChangedFile[]): (edge: Edge) => boolean {
  const known = new Map<SourceFile, ReturnType<typeof edgesOf>>();
  let including: Set<SourceFile> | undefined;
  return (edge) => {
    const { file, reference, use } = edge;
    const { rules } = file;
    if (use === EdgeUse.Import || !(rules?.calls.isLibraryName || rules?.names.separateDeclarations)) return false;
    if (!known.has(file)) known.set(file, edgesOf(file));
    const { gone, included } = known.get(file)!;
    const targets = (gone.get(reference) ?? []).filter(
      (target) => target.holders.length === 0 || isExtensionFunction(target, edge),
    );
    if (targets.length === 0) return false;
    const { separateDeclarations } = rules.names;
    if (!separateDeclarations) return gainedWildcard(file) || targets.some((target) => hasLibraryName(target, edge));

    if (targets.some((target) => target.has(Flag.Conditional))) return true;
    including ??= new Set(changed.map((each) => each.file).filter(gainedForeignInclude));
    const headers = targets
      .map((target) => target.file.successor!)
      .filter(({ path }) => !separateDeclarations.isCompiledApart(path));
    const visible = [file, ...included, ...headers];
    return visible.some((each) => including!.has(each)) || targets.every((target) => wasUndeclared(target, visible));
  };
}
