import { UserError } from "../base/errors";
import type { ChangeSource } from "../repository/types";

/** As `git diff` reads them: A..B compares the two commits, and A...B starts from their merge base. */
export function parseRange(range: string): ChangeSource {
  const [, start, dots, end] = /^(.*?)(\.{2,3})(.*)$/.exec(range) ?? [];
  if (dots === undefined || dots === range || /^\/|\/$/.test(end!) || start!.endsWith("/"))
    throw new UserError(`"${range}" is not a range; write A..B or A...B, such as main...HEAD`);
  const [from, until] = [start || "HEAD", end || "HEAD"];
  return dots === ".." ? { kind: "exact", base: from, until } : { kind: "since", since: from, until };
}
