// Makes a patch from GitHub's list of a pull request's files, which goes on where its diff stops.
import { UserError } from "../base/errors";
import type { Doubt } from "./types";

/** An entry of the REST API's `pulls/N/files`. */
export interface ListedFile {
  filename: string;
  previous_filename?: string;
  status: "added" | "removed" | "modified" | "renamed" | "copied" | "changed" | "unchanged";
  changes: number;
  /** Its hunks. Absent for a file that is binary, only renamed, or changed too much. */
  patch?: string;
}

/** GitHub ends the list here, and does not say so. */
const MOST_LISTED_FILES = 3000;

/** The escapes that JSON and git share cover all but the rarest control characters. */
const quoted = (path: string): string => (/["\\\t\n\r]/.test(path) ? JSON.stringify(path) : path);

function sectionOf({ filename: to, previous_filename: from = to, status, changes, patch }: ListedFile): string[] {
  const [isAdded, isRemoved] = [status === "added", status === "removed"];
  const [before, after] = [isAdded ? "/dev/null" : quoted(`a/${from}`), isRemoved ? "/dev/null" : quoted(`b/${to}`)];
  const verb = status === "copied" ? "copy" : "rename";
  const header = [
    `diff --git ${quoted(`a/${from}`)} ${quoted(`b/${to}`)}`,
    ...(isAdded || isRemoved ? [`${isAdded ? "new" : "deleted"} file mode 100644`] : []),
    ...(from === to ? [] : [`${verb} from ${quoted(from)}`, `${verb} to ${quoted(to)}`]),
  ];
  if (patch !== undefined) return [...header, `--- ${before}`, `+++ ${after}`, patch];
  return from !== to && changes === 0 ? header : [...header, `Binary files ${before} and ${after} differ`];
}

export function patchOfFiles(files: readonly ListedFile[], number: number): { patch: Buffer; doubts: Doubt[] } {
  const fetch = `"git fetch origin pull/${number}/head"`;
  if (files.length >= MOST_LISTED_FILES)
    throw new UserError(
      `GitHub lists only ${MOST_LISTED_FILES} files of pull request ${number}; run ${fetch} and ask again.`,
    );
  const lines = files.filter(({ status }) => status !== "unchanged").flatMap(sectionOf);
  const doubts = files
    .filter(({ patch, changes }) => patch === undefined && changes > 0)
    .map(({ filename: file }) => {
      const message = `GitHub gives no patch of ${file}, so all of that file counts as changed; ${fetch} brings it.`;
      return { kind: "patch-not-applied", file, message };
    });
  return { patch: Buffer.from(`${lines.join("\n")}\n`), doubts };
}
