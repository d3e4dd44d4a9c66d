// Reads `.blast-radius.toml`, or else the [impact] table of `.kimun.toml`.
// A fault is reported as a problem, and whatever else the file says still applies.
import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { firstLineOf, isTable, listAt, type Table, tableAt, textsAt, valueAt } from "../base/data";
import { suggestChoice } from "../base/nearest";
import { joinPath } from "../base/paths";
import type { FileView } from "../repository/types";
import { compileGlobs } from "./globs";
import { type Configuration, FILES_PLACEHOLDER, type PathTest, type Seam, type StatedRunner } from "./types";

const OWN_FILE = ".blast-radius.toml";
const BORROWED_FILE = ".kimun.toml";

const PATH = v.pipe(v.string(), v.nonEmpty());
const PATHS = v.optional(v.array(PATH));
const IMPACT = v.object({
  inert: PATHS,
  entry_points: PATHS,
  tests: PATHS,
  exclude: PATHS,
  critical: PATHS,
  flaky: PATHS,
  coverage: PATHS,
});
const SEAM = v.object({ provider: PATH, consumers: v.pipe(v.array(v.string()), v.nonEmpty()) });
const RUNNER = v.object({
  tests: PATHS,
  command: v.pipe(
    v.array(v.string()),
    v.check(([program]) => Boolean(program)),
  ),
  cwd: v.optional(PATH),
  results: v.optional(PATH),
});
const DOCUMENT = v.object({
  // To the library, a list and a date are objects too.
  impact: v.optional(v.custom(isTable)),
  seam: v.optional(v.array(v.unknown())),
  runner: v.optional(v.array(v.unknown())),
});

export function readConfiguration(view: FileView): Configuration {
  const file = view.has(OWN_FILE) ? OWN_FILE : BORROWED_FILE;
  const source = new ConfigurationFile(file, view.has(file) ? view.text(file) : "");
  const document = source.parse();
  const impact = tableAt(document, "impact");
  // The other tool's file has tables and keys of its own, which are no fault.
  if (file === OWN_FILE) {
    source.checkKeys(document, DOCUMENT, "at the top level");
    source.checkKeys(impact, IMPACT, "in [impact]");
  }
  if (!v.is(DOCUMENT.entries.impact, document.impact)) source.complain("impact", "must be a table: write [impact]");
  return {
    inert: source.globs(impact, "inert"),
    entryPoints: source.globs(impact, "entry_points"),
    tests: source.globs(impact, "tests"),
    exclude: source.globs(impact, "exclude"),
    critical: source.globs(impact, "critical"),
    flaky: source.globs(impact, "flaky"),
    coverage: source.texts(impact, "coverage"),
    seams: file === OWN_FILE ? source.seams(document) : [],
    runners: file === OWN_FILE ? source.runners(document) : [],
    problems: source.problems,
  };
}

/** A backslash before a letter or digit escapes nothing, so the path was written as on Windows. */
function withSlashes(path: string): string {
  return /\\[\p{L}\d]|^[^/]*\\\*\*/u.test(path) ? path.replaceAll("\\", "/") : path;
}

class ConfigurationFile {
  readonly problems: Configuration["problems"] = [];

  constructor(
    private readonly file: string,
    private readonly text: string | undefined,
  ) {}

  parse(): Table {
    try {
      if (this.text !== undefined) return parse(this.text);
      this.problems.push({ file: this.file, message: "cannot be read as text; make it a plain UTF-8 file" });
    } catch (error) {
      const message = `is not valid TOML: ${firstLineOf(error).replace(/^Invalid TOML document: /, "")}`;
      this.problems.push({ file: this.file, ...(error instanceof TomlError && { line: error.line }), message });
    }
    return {};
  }

  /** The parser keeps no positions, so the line is that of the key's nth mention. */
  complain(key: string, fault: string, occurrence = 0): void {
    const lines = (this.text ?? "").split("\n").flatMap((line, index) => {
      const keys = /^\s*\[*([^=\]#]*)/.exec(line)![1]!.split(".");
      return keys.some((part) => part.trim().replace(/^["']|["']$/g, "") === key) ? [index + 1] : [];
    });
    const line = lines[occurrence];
    this.problems.push({ file: this.file, ...(line && { line }), message: `${JSON.stringify(key)} ${fault}` });
  }

  checkKeys(table: Table, { entries }: { entries: v.ObjectEntries }, where: string): void {
    const known = Object.keys(entries);
    for (const key of Object.keys(table).filter((name) => !known.includes(name))) {
      const remedy = Object.hasOwn(IMPACT.entries, key) ? "move it under [impact]" : suggestChoice(key, known);
      this.complain(key, `is not a setting ${where}; ${remedy}`);
    }
  }

  texts(table: Table, key: string): string[] {
    if (!v.is(PATHS, valueAt(table, key)))
      this.complain(key, `must be a list of non-empty strings, such as ${key} = ["some/path"]`);
    return textsAt(table, key).filter(Boolean).map(withSlashes);
  }

  globs(table: Table, key: string): PathTest {
    try {
      return compileGlobs(this.texts(table, key));
    } catch (error) {
      this.complain(key, `holds a glob that cannot be used: ${firstLineOf(error)}`);
      return () => false;
    }
  }

  runners(document: Table): StatedRunner[] {
    if (!v.is(DOCUMENT.entries.runner, document.runner)) {
      this.complain("runner", "must be a list of tables: write [[runner]]");
      return [];
    }
    return listAt(document, "runner").flatMap((entry, index) => {
      const refuse = (fault: string): never[] => (this.complain("runner", fault, index), []);
      this.checkKeys(tableAt(entry), RUNNER, "in [[runner]]");
      if (!v.is(RUNNER, entry))
        return refuse(
          'needs command = ["program", "argument"]; tests is a list of globs, and cwd and results are paths',
        );
      if (entry.command.some((word) => word !== FILES_PLACEHOLDER && word.includes(FILES_PLACEHOLDER)))
        return refuse(`must have ${FILES_PLACEHOLDER} as a word of its own, since no shell reads the command`);
      const [cwd = "", results] = [entry.cwd, entry.results].map((path) => path && joinPath(withSlashes(path)));
      if ([cwd, results ?? ""].some((path) => /^(\.\.(\/|$)|\/|\w:)/.test(path)))
        return refuse("must have its cwd and results inside the repository, as paths from its root");
      return { tests: entry.tests ? this.globs(entry, "tests") : () => true, command: entry.command, cwd, results };
    });
  }

  seams(document: Table): Seam[] {
    if (!v.is(DOCUMENT.entries.seam, document.seam)) {
      this.complain("seam", "must be a list of tables: write [[seam]]");
      return [];
    }
    return listAt(document, "seam").flatMap((entry, index) => {
      const problemsBefore = this.problems.length;
      this.checkKeys(tableAt(entry), SEAM, "in [[seam]]");
      const seam = { provider: valueAt(entry, "provider"), consumers: this.texts(tableAt(entry), "consumers") };
      if (v.is(SEAM, seam)) return [{ ...seam, provider: withSlashes(seam.provider) }];
      if (this.problems.length === problemsBefore)
        this.complain("seam", 'needs provider = "path" and consumers = ["path"]', index);
      return [];
    });
  }
}
