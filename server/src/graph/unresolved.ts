// An import that is neither resolved nor a declared dependency may mean a file of the repository. Its uses become
// edges with no target, which an export matches by its name or by that of its file or folder.
//     import { fare } from "house:money/fare";   // may be any exported `fare`
import { directoryOf, fileNameOf } from "../base/paths";
import { Flag, Kind } from "../facts/facts";
import type { Edge, Entity, SourceFile } from "./model";
import type { Value } from "./values";

/** Ends the origin of what such an import gives, and starts the name on such an edge. */
export const UNRESOLVED = "\u0003";
const ANY_EXPORT = "*";

export const isUnresolved = ({ name }: Edge): boolean => name.startsWith(UNRESOLVED);

const lastWordOf = (specifier: string): string =>
  /[\w-]*$/.exec(specifier.replace(/(\/index)?(\.([cm]?[jt]sx?|vue|svelte))?$/, ""))![0];

/** The names for the edges from a use of `value`. `isLoad` asks for the module, rather than for what it exports. */
export function unresolvedNamesOf(value: Value, from: SourceFile, isLoad = false): string[] {
  if (value.kind !== "foreign" || value.isInstance || !value.origin.endsWith(UNRESOLVED)) return [];
  const specifier = value.origin.slice(0, -1);
  const place = `${UNRESOLVED}${lastWordOf(specifier)}/`;
  if (isLoad) return [place];
  if (value.name === specifier || value.name === "default") return [place + ANY_EXPORT];
  return [from.rules?.names.hasOpaqueSpecifiers ? UNRESOLVED + value.name : place + value.name];
}

/** The names of the edges that may mean `entity`. */
export function unresolvedNamesFor({ file, parent, name, kind, definition }: Entity): string[] {
  if (file.role !== "source" || parent?.parent || kind === Kind.Alias) return [];
  const [stem, folder] = [fileNameOf(file.path).split(".")[0]!, fileNameOf(directoryOf(file.path))];
  const own = `${UNRESOLVED}${/^(index|__init__)$/.test(stem) ? folder : stem}/`;
  if (!parent) return [own];
  const isExported =
    definition.flags & (Flag.Exported | Flag.OutwardOnly) || (parent.members?.get(name)?.length ?? 0) > 1;
  const named = isExported ? [UNRESOLVED + name, own + name, `${UNRESOLVED}${folder}/${name}`] : [];
  return [...new Set([...named, own + ANY_EXPORT])];
}
