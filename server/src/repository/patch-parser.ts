// Reads a patch as people save one: from `git diff`, `git format-patch`, `gh pr diff` or `diff -u`, in any encoding,
// with colours, and with git's usual prefixes or none. A merge's combined diff is refused.
import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import { stripVTControlCharacters } from "node:util";
import { UserError } from "../base/errors";
import { joinPath } from "../base/paths";
import { decodeText, isBinary } from "./text";

/** What a patch says of one file. A series of commits may have several for it. */
export interface FilePatch {
  /** Undefined on the side where the file does not exist. */
  from: string | undefined;
  to: string | undefined;
  /** `from` stays where it is. */
  isCopy: boolean;
  isBinary: boolean;
  oldMode: string | undefined;
  newMode: string | undefined;
  /** The start of each side's blob id. */
  oldId: string | undefined;
  newId: string | undefined;
  diff: StructuredPatch;
  text: string;
}

export function parseFilePatches(bytes: Uint8Array, label: string): FilePatch[] {
  const malformed = (reason: string): UserError =>
    new UserError(`Malformed ${label}: ${reason}; make it again with "git diff" or "git format-patch".`);
  const texts = partsOf(bytes).map((part) => {
    const text = decodeText(part);
    if (isBinary(part, text)) throw malformed("it is not text");
    return text;
  });
  const whole = tidy(texts.join(""));
  if (/^diff --(cc|combined) /m.test(whole)) throw malformed("it is the combined diff of a merge");

  const patches: FilePatch[] = [];
  const sections = whole.split(/(?<=\n)(?=diff --git |From [0-9a-f]{40,64} )/);
  const gitSections = sections.filter((section) => section.startsWith("diff --git "));
  for (const text of gitSections.length > 0 ? gitSections : [whole]) {
    let diffs: StructuredPatch[];
    try {
      diffs = parseSection(text);
    } catch (error) {
      const reason = (error as Error).message.replace(/ (for hunk )?at line \d+/, "");
      throw malformed(`${oneLine(reason)}, under ${JSON.stringify(oneLine(text))}`);
    }
    for (const diff of diffs.filter(({ isGit, hunks }) => isGit || hunks.length > 0)) {
      const patch = describe(diff, text);
      const paths = [patch.from, patch.to].filter((path) => path !== undefined);
      const stray = paths.find((path) => /^($|\/|\.\.(\/|$))/.test(path));
      if (stray !== undefined || paths.length === 0)
        throw malformed(`${JSON.stringify(stray ?? "")} is not a path in the repository`);
      if (isCutShort(patch)) throw malformed(`the part for ${JSON.stringify(paths[0])} is cut short`);
      patches.push(patch);
    }
  }
  if (patches.length === 0 && whole.trim() !== "") throw malformed("it has no file headers");
  return patches;
}

/** Each file of one patch may have its own encoding, so its bytes are cut apart before they are decoded. */
function partsOf(bytes: Uint8Array): Buffer[] {
  return withoutColours(Buffer.from(bytes).toString("latin1"))
    .split(/(?<=[\r\n])(?=diff --git |From [0-9a-f]{40,64} )/)
    .map((part) => Buffer.from(part, "latin1"));
}

/** Without colours, CR or byte order marks, be they the patch's own or those of its files. */
function tidy(text: string): string {
  return withoutColours(text)
    .replace(/\r\n\\ .*/g, (marker, at: number, whole: string) =>
      // To git, a file with CR line ends is one line without an end. Its last CR is that end.
      /\r./.test(whole.slice(whole.lastIndexOf("\n", at), at)) ? "" : marker,
    )
    .replace(text.includes("\n") ? /\r\r?\n/g : /\r/g, "\n")
    .replace(/^([ +-]?)(?:\ufeff|\xef\xbb\xbf)/gm, "$1");
}

function withoutColours(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return /(^(\xef\xbb\xbf)?|\n)\x1b\[/.test(text) ? text.replace(/\x1b\[[\d;]*m/g, "") : text;
}

/** Blank lines at the end are context where a hunk needs them, and else were left by whoever pasted the patch. */
function parseSection(text: string): StructuredPatch[] {
  try {
    return parsePatch(text);
  } catch {
    const end = text.indexOf("\n", text.trimEnd().length);
    return parsePatch(end < 0 ? text : text.slice(0, end) + text.slice(end).replace(/[ \t]/g, ""));
  }
}

function oneLine(text: string): string {
  return stripVTControlCharacters(text.slice(0, 200)).split("\n", 1)[0]!;
}

function describe(diff: StructuredPatch, text: string): FilePatch {
  const [, oldId, newId, mode] = (diff.isGit && /^index (\w+)\.\.(\w+)(?: (\d+))?$/m.exec(text)) || [];
  const [from, to] = pathsOf(diff, text);
  const isAbsent = (name: string | undefined, header = ""): boolean =>
    name === "/dev/null" || /^(1970-01-01|1969-12-31) /.test(header);
  return {
    from: diff.isCreate || isAbsent(diff.oldFileName, diff.oldHeader) ? undefined : from,
    to: diff.isDelete || isAbsent(diff.newFileName, diff.newHeader) ? undefined : to,
    isCopy: diff.isCopy === true,
    isBinary: diff.isBinary === true || (diff.hunks.length === 0 && /^GIT binary patch$/m.test(text)),
    oldMode: diff.oldMode ?? mode,
    newMode: diff.newMode ?? mode,
    oldId,
    newId,
    diff: { ...diff, hunks: diff.hunks.map(withLinesCutAtCr) },
    text,
  };
}

/** The patch is applied to text in which a CR alone has ended a line. */
function withLinesCutAtCr(hunk: StructuredPatchHunk): StructuredPatchHunk {
  if (!hunk.lines.some((line) => line.includes("\r"))) return hunk;
  const lines = hunk.lines.flatMap((line) =>
    line
      .slice(1)
      .split("\r")
      .map((part) => line.slice(0, 1) + part),
  );
  const without = (sign: string): number => lines.filter((line) => line[0] !== sign && line[0] !== "\\").length;
  return { ...hunk, lines, oldLines: without("+"), newLines: without("-") };
}

function pathsOf(diff: StructuredPatch, text: string): [string, string] {
  const withoutPrefix = (name: string): string => name.slice(name.indexOf("/") + 1);
  const named = (verb: string): string => {
    const name = new RegExp(`^(?:rename|copy) ${verb} (.*)`, "m").exec(text)?.[1] ?? "";
    return unquote(name);
  };
  if (diff.isRename || diff.isCopy) return [joinPath(named("from")), joinPath(named("to"))];

  // Both names are the same file, so the header splits in the middle, and whatever differs at the front is a prefix.
  const names = diff.isGit ? text.slice("diff --git ".length, text.indexOf("\n")) : undefined;
  const middle = (names?.length ?? 0) >> 1;
  const isEven = names?.[middle] === " ";
  const first = isEven ? unquote(names.slice(0, middle)) : (diff.oldFileName ?? "");
  const second = isEven ? unquote(names.slice(middle + 1)) : (diff.newFileName ?? "");
  const only = first === "/dev/null" ? second : second === "/dev/null" ? first : undefined;
  const hasPrefixes = first !== second && withoutPrefix(first) === withoutPrefix(second);
  const path = joinPath(only?.replace(/^[ab]\//, "") ?? (hasPrefixes ? withoutPrefix(second) : second));
  return [path, path];
}

/** Git's quoting is the library's to undo, which it does only for a header. */
function unquote(name: string): string {
  return name.startsWith('"') ? (parsePatch(`--- ${name}\n+++ ${name}\n`)[0]?.oldFileName ?? name) : name;
}

/** It promises new content, and gives none. */
function isCutShort({ from, to, isBinary, oldId, newId, diff }: FilePatch): boolean {
  const isEdit = from !== undefined && to !== undefined;
  const saysNothing = from === to && diff.oldMode === diff.newMode;
  return isEdit && !isBinary && diff.hunks.length === 0 && (oldId !== newId || saysNothing);
}
