// Reads the settings of compilers and test runners. A fault is named through the view, since it may hide a test or a caller.
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { firstLineOf } from "../base/data";
import type { FileView } from "../repository/types";
import { isSearchedForManifests } from "./folders";

export const NO_TEXT = "it is binary, too large or unreadable";

/** Undefined when the file is missing, or `read` throws. */
export function readSettings<T>(view: FileView, path: string, read: (text: string) => T): T | undefined {
  if (!view.has(path)) return undefined;
  try {
    const text = view.text(path);
    if (text === undefined) throw new Error(NO_TEXT);
    return read(text);
  } catch (error) {
    complain(view, path, firstLineOf(error));
    return undefined;
  }
}

/** JSON with comments and trailing commas. A broken file gives as much as could be read. */
export function readJsonSettings(view: FileView, path: string): { value: unknown; isWhole: boolean } {
  const read = (text: string): { value: unknown; isWhole: boolean } => {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (first)
      complain(
        view,
        path,
        `line ${text.slice(0, first.offset).split("\n").length}: ${printParseErrorCode(first.error)}`,
      );
    return { value, isWhole: !first };
  };
  return readSettings(view, path, read) ?? { value: undefined, isWhole: false };
}

function complain(view: FileView, path: string, cause: string): void {
  // A test's fixture may be broken on purpose.
  if (isSearchedForManifests(path)) view.complain?.(path, `its settings may be missed until it parses (${cause})`);
}
