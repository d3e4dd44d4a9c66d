// What .gitignore and .gitattributes say of a path, without running git. Each file is read once, when first needed.
// Attribute macros other than `binary` are not expanded.
import ignore, { type Ignore } from "ignore";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { directoriesAbove, directoryOf } from "../base/paths";
import { isEnabled, type Backend } from "./backend";
import { readOrEmpty } from "./disk";
import { normaliseText } from "./text";

interface AttributeRule {
  matches(path: string): boolean;
  /** As written: "text", "-text", "!text" or "eol=crlf". */
  attributes: string[];
}

export class PathRules {
  private readonly ignoreFiles = new Map<string, Ignore | undefined>();
  private readonly attributeFiles = new Map<string, AttributeRule[]>();
  private readonly ignoredDirectories = new Map<string, boolean>([["", false]]);

  constructor(private readonly git: Pick<Backend, "layout" | "settings">) {}

  isIgnored(path: string): boolean {
    return this.isIgnoredDirectory(directoryOf(path)) || this.matchesIgnoreRule(path, "");
  }

  isIgnoredDirectory(path: string): boolean {
    let ignored = this.ignoredDirectories.get(path);
    if (ignored === undefined) {
      ignored = this.isIgnoredDirectory(directoryOf(path)) || this.matchesIgnoreRule(path, "/");
      this.ignoredDirectories.set(path, ignored);
    }
    return ignored;
  }

  /** Values are true (set), false (unset) or text. */
  attributesOf(path: string): Map<string, string | boolean> {
    const found = new Map<string, string | boolean>();
    const sources = [
      { file: this.userFile("core.attributesfile", "attributes"), relative: path },
      ...this.filesAbove(path, ".gitattributes").reverse(),
      { file: join(this.git.layout.commonDirectory, "info", "attributes"), relative: path },
    ];
    for (const { file, relative } of sources) {
      for (const rule of this.attributeRules(file).filter((candidate) => candidate.matches(relative))) {
        for (const attribute of rule.attributes) {
          const [, sign, name = "", value] = /^([-!]?)([^=]*)(?:=(.*))?/.exec(
            attribute === "binary" ? "-text" : attribute,
          )!;
          if (sign === "!") found.delete(name);
          else found.set(name, value ?? sign !== "-");
        }
      }
    }
    return found;
  }

  private matchesIgnoreRule(path: string, suffix: "" | "/"): boolean {
    const sources = [
      ...this.filesAbove(path, ".gitignore"),
      { file: join(this.git.layout.commonDirectory, "info", "exclude"), relative: path },
      { file: this.userFile("core.excludesfile", "ignore"), relative: path },
    ];
    for (const { file, relative } of sources) {
      const rules = this.ignoreRules(file);
      if (!rules) continue;
      const verdict = verdictOnPathItself(rules, relative, suffix, () => this.compile(readOrEmpty(file)));
      if (verdict.ignored || verdict.unignored) return verdict.ignored;
    }
    return false;
  }

  /** Nearest first, each with the path as seen from there. */
  private filesAbove(path: string, name: string): { file: string; relative: string }[] {
    return [...directoriesAbove(path)].map((directory) => ({
      file: `${this.git.layout.root}/${directory}/${name}`,
      relative: directory === "" ? path : path.slice(directory.length + 1),
    }));
  }

  private userFile(key: string, name: string): string {
    const configured = this.git.settings.get(key);
    if (configured === undefined) return join(userConfigurationDirectory(), name);
    return resolve(this.git.layout.root, expandHome(configured));
  }

  private ignoreRules(file: string): Ignore | undefined {
    if (!this.ignoreFiles.has(file)) {
      const text = readOrEmpty(file);
      this.ignoreFiles.set(file, /^[^#\s]/m.test(text) ? this.compile(text) : undefined);
    }
    return this.ignoreFiles.get(file);
  }

  private attributeRules(file: string): AttributeRule[] {
    let rules = this.attributeFiles.get(file);
    if (!rules) {
      const lines = normaliseText(readOrEmpty(file)).matchAll(/^[ \t]*(?:"([^"\n]+)"|([^\s#!]\S*))[ \t]+(.+)$/gm);
      rules = [...lines].map(([, quoted, bare, attributes = ""]) => {
        // Unlike an ignore rule, one that matches a directory says nothing of what is in it.
        const pattern = this.compile(`${quoted ?? bare}\n!*/`);
        return { matches: (path) => pattern.ignores(path), attributes: attributes.trim().split(/\s+/) };
      });
      this.attributeFiles.set(file, rules);
    }
    return rules;
  }

  private compile(patterns: string): Ignore {
    const ignorecase = isEnabled(this.git.settings, "core.ignorecase");
    return ignore({ ignorecase, allowRelativePaths: true }).add(normaliseText(patterns));
  }
}

/** The library lets an ignored parent decide, but here a nearer file has already taken that parent back in. */
function verdictOnPathItself(
  rules: Ignore,
  path: string,
  suffix: string,
  copy: () => Ignore,
): ReturnType<Ignore["test"]> {
  const parent = directoryOf(path);
  if (parent === "" || !rules.ignores(`${parent}/`)) return rules.test(path + suffix);
  const parents = [...directoriesAbove(path)].slice(0, -1);
  return copy()
    .add(parents.map((directory) => `!/${directory.replace(/[*?[\\]/g, "\\$&")}/`))
    .test(path + suffix);
}

export function userConfigurationDirectory(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
}

export function expandHome(path: string): string {
  return path.startsWith("~/") ? homedir() + path.slice(1) : path;
}
