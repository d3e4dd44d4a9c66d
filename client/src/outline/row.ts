// One line of the outline that the tree and the report document both show.
import { fileNameOf } from "../../../server/src/protocol/protocol";

export type Mark =
  | "section"
  | "repository"
  | "function"
  | "type"
  | "value"
  | "module"
  | "broken"
  | "unprotected"
  | "untested"
  | "flaky"
  | "entry"
  | "tested"
  | "possible"
  | "test"
  | "step"
  | "project"
  | "file"
  | "evidence"
  | "note"
  | "caution"
  | "running"
  | "passed"
  | "failed"
  | "stale"
  | "more";

export interface Row {
  /** Tells it from its siblings, and holds no line number, so that it outlasts an edit. */
  key: string;
  mark: Mark;
  label: string;
  /** A few words beside the label. */
  detail?: string;
  /** A sentence that says why the row is there. */
  explanation?: string;
  file?: string;
  line?: number;
  /** The label is the file's name. */
  namesFile?: boolean;
  expanded?: boolean;
  /** Absent for a leaf. Lazy, since callers of callers can be many. */
  children?: () => Row[];
  /** Selects the row's commands in the manifest's menus. */
  role?: "tests" | "browserTests" | "missing" | "dismissed" | "repository" | "outcome" | "running";
}

export const fileRow = (file: string): Pick<Row, "key" | "label" | "file" | "namesFile"> => ({
  key: file,
  label: fileNameOf(file),
  file,
  namesFile: true,
});

/** Nothing without rows. */
export function section(label: string, detail: string, rows: Row[], more: Partial<Row> = {}): Row[] {
  if (rows.length === 0) return [];
  return [{ key: label, mark: "section", label, detail, expanded: true, children: () => rows, ...more }];
}

/** Joins the parts that are there. */
export function listed(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(", ");
}

const PAGE = 100;

/** Folds all but the first of many rows into one. Only the rows that are shown are made. */
export function paged<T>(items: readonly T[], rowOf: (item: T) => Row): Row[] {
  if (items.length <= PAGE + 1) return items.map(rowOf);
  const rest = items.slice(PAGE);
  const more: Row = { key: "more", mark: "more", label: `${rest.length} more`, children: () => paged(rest, rowOf) };
  return [...items.slice(0, PAGE).map(rowOf), more];
}
