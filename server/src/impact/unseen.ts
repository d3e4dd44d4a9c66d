import type { Entity } from "../graph/model";
import { isUnresolved } from "../graph/unresolved";
import type { Context } from "./context";
import { scannersOf } from "./named-files";
import { type OpenEnd, openEndOf } from "./open-ends";

/** Why a definition may be run in a way that no call shows: for a reason of its own, or one of its file's. */
export function unseenRunOf(context: Context, entity: Entity): OpenEnd | undefined {
  const own = openEndOf(entity, context.derived.uses);
  if (own || entity.isTestCode) return own;
  const importer = context.derived.uses.of(entity).find(({ edge }) => isUnresolved(edge))?.edge.file;
  if (importer) {
    const reason = `it may be meant by an import in ${importer.path} that is neither resolved nor a declared dependency`;
    return { kind: "unresolved-import", reason, through: [] };
  }
  const through = scannersOf(context, entity.file.current);
  if (through.length === 0) return undefined;
  return { kind: "scanned-folder", reason: `${through[0]!.file.path} names its folder`, through };
}
