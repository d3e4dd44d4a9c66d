// Globs that users write, relative to the repository's root.
import picomatch from "picomatch";
import type { PathTest } from "./types";

/** A glob that matches a folder matches everything in it, and one that starts with "!" takes matches back. */
export function compileGlobs(globs: readonly string[]): PathTest {
  const compile = (patterns: string[]): PathTest => {
    const plain = patterns.map((glob) => glob.replace(/^\.?\//, "").replace(/\/$/, "")).filter((glob) => glob !== "");
    if (plain.length === 0) return () => false;
    const matches = picomatch([...plain, ...plain.map((glob) => `${glob}/**`)], { dot: true });
    return (path) => matches(path);
  };
  const included = compile(globs.filter((glob) => !glob.startsWith("!")));
  const excepted = compile(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  return (path) => included(path) && !excepted(path);
}
