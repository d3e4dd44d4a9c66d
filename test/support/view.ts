// Files held in memory, for the readers of manifests and configuration.
import { withParsers } from "../../server/src/syntax/parser";

/** For a `before` hook: a view in memory is read only once, so it cannot wait for the parser. */
export const startParsers = () => withParsers(() => {});

/** An object stands for its JSON. */
export function viewOf(files: Record<string, string | object>) {
  const texts = new Map(
    Object.entries(files).map(([path, text]) => [path, typeof text === "string" ? text : JSON.stringify(text)]),
  );
  return {
    paths: [...texts.keys()].sort(),
    has: (path: string) => texts.has(path),
    text: (path: string) => texts.get(path),
  };
}
