// Files that are not source reach the code that names them, and no further.
import { directoryOf, fileNameOf, joinPath } from "../base/paths";
import { Flag, ReferenceFlag } from "../facts/facts";
import { isFolderPattern, isVaguePattern, matchesFile } from "../facts/file-patterns";
import { EdgeUse, type Entity, type SourceFile } from "../graph/model";
import { isReadByTool } from "../projects/inert";
import type { Context } from "./context";

/** A test hardly depends on these unless code names them. */
const PRESENTATION = /\.(s?css|sass|less|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm|pot?|mo)$/i;

export const isPresentation = (path: string): boolean => PRESENTATION.test(path);

type Naming = [pattern: string, owner: Entity, isEmbedded: boolean];

/** Worked out once for each analysis, since a string can change without changing an edge. */
const namings = new WeakMap<Context, { all: Naming[]; folders: Naming[] }>();

function namingsIn(context: Context): { all: Naming[]; folders: Naming[] } {
  if (!namings.has(context)) {
    const files = [...context.graph.namingFiles].sort((a, b) => a.rank - b.rank);
    const all = files
      .flatMap((file) => (file.base ? [file, file.base] : [file]))
      .flatMap(({ facts, entities }) =>
        (facts.notes.namedFiles ?? []).map(([pattern, owner, flags]): Naming => [
          pattern,
          entities[owner]!,
          (flags & ReferenceFlag.Embedded) !== 0,
        ]),
      );
    namings.set(context, { all, folders: all.filter(([pattern]) => isFolderPattern(pattern)) });
  }
  return namings.get(context)!;
}

/** Whether a pattern that starts at `folder` matches the file, or a folder above it. */
function isBelow(folder: string, pattern: string, path: string): boolean {
  const [wanted, parts] = [joinPath(folder, pattern).split("/"), path.split("/")];
  return wanted.length <= parts.length && wanted.every((part, at) => matchesFile(part, parts[at]!));
}

/**
 * The code that names a file or a folder above it. Undefined unless that can be taken for all that reads it: some code
 * names the very file, or test code names its folder.
 */
export function readersOf(context: Context, path: string): Entity[] | undefined {
  const found = namingsIn(context).all.filter(([pattern, { file }, isEmbedded]) =>
    isEmbedded ? isBelow(directoryOf(file.path), pattern, path) : matchesFile(pattern, path),
  );
  const owners = [...new Set(found.map(([, owner]) => owner))];
  if (found.some(([, , isEmbedded]) => isEmbedded)) return owners;
  // A template's readers have edges to it.
  if (isReadByTool(path) || context.graph.files.get(path)?.rules) return undefined;
  const isConfiguration = ({ file }: Entity): boolean => file.rules?.files.isConfiguration?.(file.path) ?? false;
  const settles = ([pattern, owner]: Naming): boolean =>
    !isVaguePattern(pattern) && (!isFolderPattern(pattern) || owner.isTestCode);
  if (!found.some(settles) || found.some(([pattern, owner]) => !isFolderPattern(pattern) && isConfiguration(owner)))
    return undefined;
  return owners;
}

/** The code that names the folder of a module which nothing imports, and so may load whatever it finds there. */
export function scannersOf(context: Context, file: SourceFile): Entity[] {
  const isUnknown = file.role === "source" && !file.isDeleted && !file.rules?.files.areData && !file.module.placedOn;
  const isImported = file.module.incoming.some(({ use, origin }) => use !== EdgeUse.TypeLoad && origin !== "place");
  if (!isUnknown || isImported || file.packageKey !== undefined || file.module.has(Flag.Global)) return [];
  const folder = `/${file.path.slice(0, -fileNameOf(file.path).length)}`;
  return namingsIn(context).folders.flatMap(([pattern, owner]) =>
    folder.endsWith(`/${pattern}`) && owner.file !== file && owner.file.rules?.family === file.rules?.family
      ? [owner]
      : [],
  );
}
