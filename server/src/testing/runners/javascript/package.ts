// A folder with a package.json, as the readers of JavaScript's runners see it.
import picomatch from "picomatch";
import type * as Yaml from "yaml";
import { attempt } from "../../../base/cache-file";
import { listAt, type Table, tableAt, textAt } from "../../../base/data";
import { directoriesAbove, directoryOf, joinPath } from "../../../base/paths";
import { readJsonSettings, readSettings } from "../../../projects/settings-files";
import type { FileView } from "../../../repository/types";
import { Computed, stringsOf } from "../../../projects/scripts/literals";
import { readScriptSettings } from "../../../projects/scripts/script-settings";
import type { RunnerCommand } from "../runner";
import { type Invocation, invocationsOf, valuesOf } from "./scripts";

export const JAVASCRIPT = /\.[cm]?[jt]sx?$/;
export const CONVENTIONAL_TEST = /\.(test|spec)\.[cm]?[jt]sx?$/;
const MODULE_ENDINGS = ["", ".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".tsx", ".jsx", "/index.ts", "/index.js"];

const SIGNS = {
  pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
  yarn: ["yarn.lock", ".yarnrc.yml"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json"],
};

export type Launcher = Pick<RunnerCommand, "argv" | "env" | "installed">;

export class Package {
  constructor(
    readonly directory: string,
    readonly json: Table,
    /** The names of the files directly in the folder. */
    readonly fileNames: readonly string[],
    readonly view: FileView,
  ) {}

  dependsOn(name: string): boolean {
    return name in tableAt(this.json, "devDependencies") || name in tableAt(this.json, "dependencies");
  }

  invocationsOf(program: RegExp): Invocation[] {
    return invocationsOf(program, tableAt(this.json, "scripts"));
  }

  /** Each configuration file of a runner, with the first script that uses it. Undefined stands for having no file. */
  setupsOf(
    invocations: readonly Invocation[],
    usual: string | undefined,
    names: RegExp,
  ): Map<string | undefined, Invocation | undefined> {
    const setups = new Map<string | undefined, Invocation | undefined>();
    for (const invocation of invocations) {
      const config = valuesOf(invocation, "config", "c").map((path) => joinPath(path))[0] ?? usual;
      if (!setups.has(config)) setups.set(config, invocation);
    }
    // The usual file first, since the others tend to serve special runs of the same tests.
    const files = this.fileNames
      .filter((name) => names.test(name))
      .sort((a, b) => Number(b === usual) - Number(a === usual));
    for (const config of files) if (!setups.has(config)) setups.set(config, undefined);
    return setups;
  }

  /** Starts an installed program through the project's own package manager, and never downloads one. */
  launcher(name: string, { nodeOptions = [], env = {} }: Partial<Invocation> = {}): Launcher {
    const options = nodeOptions.join(" ");
    const words = {
      npm: ["npx", "--no-install", ...(options ? [`--node-options=${options}`] : [])],
      pnpm: ["pnpm", "exec"],
      bun: ["bun", "x", "--no-install"],
      // Yarn 1 would prefer a script of that name.
      yarn: name in tableAt(this.json, "scripts") ? ["yarn", "--silent", "exec", "--"] : ["yarn", "--silent", "run"],
      berry: ["yarn", "run", ...(this.dependsOn(name) ? [] : ["--top-level"]), "--binaries-only"],
    }[this.packageManager()];
    return {
      argv: [...words, name],
      env: options && words[0] !== "npx" ? { ...env, NODE_OPTIONS: options } : env,
      installed: { name, words: words.length + 1 },
    };
  }

  /** What the nearest folder states, or else shows by its files. npx refuses a project whose `devEngines` names another. */
  private packageManager(): "npm" | "pnpm" | "bun" | "yarn" | "berry" {
    for (const directory of directoriesAbove(joinPath(this.directory, "_"))) {
      const has = (name: string): boolean => this.view.has(joinPath(directory, name));
      const json = has("package.json")
        ? attempt(() => JSON.parse(this.view.text(joinPath(directory, "package.json")) ?? "") as unknown)
        : undefined;
      const stated = textAt(json, "packageManager") ?? textAt(listAt(json, "devEngines", "packageManager")[0], "name");
      const name = stated?.split("@")[0] ?? Object.entries(SIGNS).find(([, files]) => files.some(has))?.[0];
      if (name === "yarn") return has(".yarnrc.yml") || /^yarn@(?![01]\.)/.test(stated ?? "") ? "berry" : "yarn";
      if (name === "npm" || name === "pnpm" || name === "bun") return name;
    }
    return "npm";
  }

  /** The content of a configuration file, by its path from this folder. */
  settingsIn(file: string): unknown {
    const path = joinPath(this.directory, file);
    if (JAVASCRIPT.test(file)) return readScriptSettings(this.view, path).exported;
    if (/\.ya?ml$/.test(file)) return readSettings(this.view, path, parseYaml) ?? new Computed();
    const { value, isWhole } = readJsonSettings(this.view, path);
    return isWhole ? value : new Computed();
  }

  /** The modules of the repository that the strings in a setting name, from any of these folders. */
  modulesNamed(setting: unknown, ...folders: string[]): string[] {
    return stringsOf(setting)
      .flatMap((written) => folders.map((folder) => joinPath(folder, written.replace(/^<rootDir>\/?/, ""))))
      .flatMap((path) => [path, path.replace(/\.([cm]?)js$/, ".$1ts")])
      .flatMap(
        (path) => MODULE_ENDINGS.map((ending) => path + ending).find((candidate) => this.view.has(candidate)) ?? [],
      )
      .filter((path) => JAVASCRIPT.test(path));
  }

  /** For settings that cannot be read whole: what the file, and those that it imports, write after such a key. */
  modulesMentioned(file: string, keys: readonly string[], root: string): string[] {
    const path = joinPath(this.directory, file);
    const imports = [...(this.view.text(path) ?? "").matchAll(/(?:from|require\(|preset:)\s*["'](\.[^"']*)["']/g)];
    return [
      path,
      ...this.modulesNamed(
        imports.map((match) => match[1]),
        directoryOf(path),
      ),
    ].flatMap((source) => {
      // A configuration may import any source, and most need not be parsed.
      if (!keys.some((key) => this.view.text(source)?.includes(key))) return [];
      const { mentions } = readScriptSettings(this.view, source);
      const strings = mentions.flatMap(([name, written]) => (keys.includes(name) ? written : []));
      return this.modulesNamed(strings, root, directoryOf(source));
    });
  }
}

function parseYaml(text: string): unknown {
  // Loaded on demand, as few repositories need it.
  return (require("yaml") as typeof Yaml).parse(text, { logLevel: "error" }) ?? {};
}

/** Whether a path matches a setting's globs; undefined where one that cannot be read might. */
export function globMatcher(setting: unknown, root: string): (path: string) => boolean | undefined {
  const entries = listAt(setting);
  const globs = entries.filter((entry) => typeof entry === "string").filter((glob) => glob !== "");
  const compile = (patterns: string[]): ((path: string) => boolean) => {
    const prefix = root.replace(/[()[\]{}*?!+@|]/g, "\\$&");
    const rooted = patterns.map((glob) => joinPath(prefix, glob.replace(/^<rootDir>\/?/, "")));
    const matches = picomatch(rooted.filter(Boolean), { dot: true });
    return (path) => matches(path);
  };
  const isNegated = (glob: string): boolean => /^!(?!\()/.test(glob);
  const included = compile(globs.filter((glob) => !isNegated(glob)));
  const excepted = compile(globs.filter(isNegated).map((glob) => glob.slice(1)));
  return (path) => (included(path) && !excepted(path) ? true : globs.length < entries.length ? undefined : false);
}
