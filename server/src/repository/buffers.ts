// Lays the editor's open documents over a baseline. A keystroke looks at that one buffer again, and runs no git.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { directoriesAbove } from "../base/paths";
import { blobId, FILE_MODE, isEnabled, SUBMODULE_MODE, type Backend } from "./backend";
import type { Baseline } from "./baseline";
import { describeChange, sortByPath, type KeyedChange, type Side } from "./changes";
import { statOf } from "./disk";
import { contentOfText, decodeText, textOf } from "./text";
import type { Content } from "./types";
import type { WorkingTree } from "./working-tree";

/** One version of an open document. A new text is a new object. */
export interface OpenDocument {
  readonly text: string;
  /** It was once seen to equal its file, so it holds no work of its own. */
  wasSaved?: true;
  effect?: Effect;
}

/** What a baseline says of a path that is open. */
interface Place {
  path: string;
  saved: Content | undefined;
  before: Side | undefined;
  mode: string;
}

interface Effect {
  place: Place;
  content: Content;
  /** Undefined when the buffer takes the file back to the base. */
  change: KeyedChange | undefined;
}

export class BufferOverlay {
  private readonly places = new Map<string, Place | undefined>();
  private readonly savedChanges: Map<string, KeyedChange>;
  private readonly renamesByOldPath = new Map<string, KeyedChange>();
  private readonly effects = new WeakMap<OpenDocument, Effect | undefined>();
  private pathsByLowerCase: Map<string, string> | undefined;

  constructor(
    private readonly git: Backend,
    private readonly baseline: Baseline,
    private readonly working: WorkingTree,
  ) {
    this.savedChanges = new Map(baseline.changes.map((keyed) => [keyed.change.path, keyed]));
    for (const keyed of baseline.changes)
      if (keyed.change.oldPath) this.renamesByOldPath.set(keyed.change.oldPath, keyed);
  }

  async apply(
    documents: ReadonlyMap<string, OpenDocument>,
  ): Promise<{ unsaved: Map<string, string>; changes: readonly KeyedChange[] }> {
    const effects = new Map<string, Effect>();
    for (const [path, document] of documents) {
      if (!this.places.has(path)) this.places.set(path, await this.placeOf(path));
      const place = this.places.get(path);
      if (place && !this.effects.has(document)) this.effects.set(document, this.effectOf(place, document));
      const effect = this.effects.get(document);
      if (effect) effects.set(effect.place.path, effect);
    }
    for (const path of this.places.keys()) if (!documents.has(path)) this.places.delete(path);

    const unsaved = new Map<string, string>();
    for (const [path, { content }] of effects) if ("text" in content) unsaved.set(path, content.text);
    if (effects.size === 0 || this.baseline.fixed) return { unsaved, changes: this.baseline.changes };

    const changes = [
      ...this.baseline.changes.filter(({ change }) => !effects.has(change.path)),
      ...[...effects.values()].flatMap(({ change }) => change ?? []),
    ];
    // A file is not renamed while its old name is being edited.
    const unpaired = changes.map((keyed) =>
      effects.has(keyed.change.oldPath ?? "") ? describeChange(undefined, keyed.after) : keyed,
    );
    return { unsaved, changes: sortByPath(unpaired) };
  }

  private effectOf(place: Place, document: OpenDocument): Effect | undefined {
    const { path, saved, before, mode } = place;
    const content = contentOfText(document.text);
    if (saved && isSameContent(content, saved)) {
      document.wasSaved = true;
      return undefined;
    }
    // An editor keeps the tab of a deleted file open, but the file is gone until someone types in it.
    if (!saved && document.wasSaved) return undefined;
    if (before?.path === path && before.mode === mode && isSameContent(content, before.content))
      return { place, content, change: undefined };

    const id = blobId(this.git.settings, textOf(content) ?? document.text);
    const change = describeChange(before, { path, id, mode, content });
    const earlier = document.effect?.change;
    document.effect = { place, content, change: earlier?.key === change.key ? earlier : change };
    return document.effect;
  }

  /** Undefined for a path that is no part of the repository. */
  private async placeOf(given: string): Promise<Place | undefined> {
    const path = this.trackedSpelling(given);
    const id = this.working.stored.get(path);
    const changed = this.savedChanges.get(path);
    const before = (changed ?? this.renamesByOldPath.get(path))?.before;
    if (id === undefined) {
      const fits =
        !this.working.entries.has(path) && this.couldHold(path) && (before || !this.working.rules.isIgnored(path));
      return fits ? { path, saved: undefined, before, mode: before?.mode ?? FILE_MODE } : undefined;
    }
    const { mode } = this.working.entries.get(path)!;
    if (changed?.after?.id === id) return { path, saved: changed.after.content, before, mode };
    const saved = (await this.baseline.saved.read([path]))[0]!;
    return { path, saved, before: changed ? before : { path, id, mode, content: saved }, mode };
  }

  private couldHold(path: string): boolean {
    if (/^[a-z]:/i.test(path) || path.split("/").some((part) => ["", ".", "..", ".git"].includes(part))) return false;
    const { root } = this.git.layout;
    return [path, ...directoriesAbove(path)].slice(0, -1).every((part) => {
      const isRepository =
        this.working.entries.get(part)?.mode === SUBMODULE_MODE || existsSync(join(root, part, ".git"));
      return !isRepository && !statOf(join(root, part))?.isSymbolicLink();
    });
  }

  /** Where the file system ignores case or composes accents, an editor may spell a path otherwise than git. */
  private trackedSpelling(given: string): string {
    const { stored } = this.working;
    const path =
      isEnabled(this.git.settings, "core.precomposeunicode") && !stored.has(given) ? given.normalize() : given;
    if (stored.has(path) || !isEnabled(this.git.settings, "core.ignorecase")) return path;
    this.pathsByLowerCase ??= new Map([...stored.keys()].map((tracked) => [tracked.toLowerCase(), tracked]));
    return this.pathsByLowerCase.get(path.toLowerCase()) ?? path;
  }
}

function isSameContent(buffer: Content, file: Content): boolean {
  if (!("text" in file)) return !("text" in buffer) || file.skipped === "binary";
  if (!("text" in buffer)) return false;
  if (buffer.text === file.text) return true;
  // On disk, UTF-8 with a raw escape character reads as Latin-1.
  if (buffer.text.includes("\x1b") && decodeText(Buffer.from(buffer.text)) === file.text) return true;
  // An editor that reads Latin-1 as UTF-8 shows replacement characters where we have accents.
  const blurred = (text: string): string => text.replace(/[\u0080-\uffff]+/g, "\ufffd");
  return buffer.text.includes("\ufffd") && blurred(buffer.text) === blurred(file.text);
}
