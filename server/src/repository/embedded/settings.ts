// Reads git's configuration as `git config --list` would: system, user, repository and worktree, with their includes.
// Of the conditions of `includeIf`, `gitdir` and `onbranch` are understood.
import picomatch from "picomatch";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isEnabled, type GitSettings } from "../backend";
import { readOrEmpty } from "../disk";
import type { Layout } from "../layout";
import { expandHome, userConfigurationDirectory } from "../path-rules";
import { normaliseText } from "../text";

/** Git's own limit, which also ends a cycle. */
const MAX_INCLUDE_DEPTH = 10;
const SECTION = String.raw`\[[ \t]*([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?[ \t]*\]`;
const SETTING = String.raw`([A-Za-z][\w-]*)[ \t]*(?:=((?:[^"\\\n;#]|\\[^]|"(?:[^"\\\n]|\\[^])*")*))?`;
const TOKEN = new RegExp(`[;#].*|${SECTION}|${SETTING}`, "g");
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", b: "\b", "\n": "" };

export function readSettings(layout: Layout): GitSettings {
  const settings = new Map<string, string>();
  const read = (file: string, depth = 0): void => {
    for (const [key, value] of parseSettings(readOrEmpty(file))) {
      settings.set(key, value);
      const condition = /^includeif\.(.*)\.path$/.exec(key)?.[1];
      const includes = key === "include.path" || (condition !== undefined && holds(condition, file, layout));
      if (includes && depth < MAX_INCLUDE_DEPTH) read(resolve(dirname(file), expandHome(value)), depth + 1);
    }
  };
  for (const file of [...systemAndUserFiles(), join(layout.commonDirectory, "config")]) read(file);
  if (isEnabled(settings, "extensions.worktreeconfig")) read(join(layout.gitDirectory, "config.worktree"));
  return settings;
}

export function parseSettings(text: string): [key: string, value: string][] {
  const found: [string, string][] = [];
  let prefix = "";
  for (const [, section, subsection, name, value] of normaliseText(text).matchAll(TOKEN)) {
    if (section)
      prefix = section.toLowerCase() + (subsection === undefined ? "" : `.${subsection.replace(/\\(.)/g, "$1")}`);
    if (!name) continue;
    const plain = value
      ?.trim()
      .replace(/\\([^])|"/g, (_, escaped = "") => ESCAPES[escaped as string] ?? (escaped as string));
    found.push([`${prefix}.${name.toLowerCase()}`, plain ?? "true"]);
  }
  return found;
}

function systemAndUserFiles(): string[] {
  const { GIT_CONFIG_NOSYSTEM, GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL, ProgramFiles } = process.env;
  const usualSystem = ProgramFiles ? join(ProgramFiles, "Git", "etc", "gitconfig") : "/etc/gitconfig";
  const system = /^(1|true|yes|on)$/i.test(GIT_CONFIG_NOSYSTEM ?? "") ? [] : [GIT_CONFIG_SYSTEM ?? usualSystem];
  const user =
    GIT_CONFIG_GLOBAL === undefined
      ? [join(userConfigurationDirectory(), "config"), join(homedir(), ".gitconfig")]
      : [GIT_CONFIG_GLOBAL];
  return [...system, ...user];
}

function holds(condition: string, file: string, layout: Layout): boolean {
  const [, kind, written] = /^(gitdir|gitdir\/i|onbranch):(.+)/.exec(condition) ?? [];
  if (!written) return false;
  const pattern = written.replace(/\/$/, "/**");
  if (kind === "onbranch") {
    const branch = /^ref: refs\/heads\/(.+)/.exec(readOrEmpty(join(layout.gitDirectory, "HEAD")))?.[1];
    return branch !== undefined && picomatch.isMatch(branch, pattern, { dot: true });
  }
  const slashed = (path: string): string => path.replaceAll("\\", "/");
  const expanded = slashed(pattern.startsWith("./") ? dirname(file) + pattern.slice(1) : expandHome(pattern));
  const anchored = /^(\/|\w:)/.test(expanded) ? expanded : `**/${expanded}`;
  return picomatch.isMatch(slashed(layout.gitDirectory), anchored, { dot: true, nocase: kind === "gitdir/i" });
}
