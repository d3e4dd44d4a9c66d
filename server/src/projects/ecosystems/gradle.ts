// Gradle builds in Groovy or Kotlin, which are code and are read as text: `include`, `projectDir`, `project(":a")`
// and `projects.a`. Dependencies that a convention plugin adds are not seen.
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../../base/paths";
import { type Declarations, type Dependency, type Ecosystem, filesUnder, pathFrom, type Scope } from "../declarations";

const SETTINGS = /(^|\/)settings\.gradle(\.kts)?$/;
const WORKSPACE_FILES = [
  "settings.gradle",
  "settings.gradle.kts",
  "build.gradle",
  "build.gradle.kts",
  "gradle.properties",
  "gradle.lockfile",
  "gradle/libs.versions.toml",
  "gradle/wrapper/gradle-wrapper.properties",
];
const STRING_OR_COMMENT = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\/.*|\/\*[\s\S]*?\*\//g;
const REFERENCE = /\bproject\s*\(\s*(?:path\s*[:=]\s*)?(?:["']([^"'$]*)["'])?[^)]*\)(\s*\{)?|\bprojects\.([\w.]+)/g;

export interface Build {
  root: string;
  /** Directories by Gradle's path, such as ":libs:core". The root is ":". */
  directories: Map<string, string>;
  /** The builds that supply its plugins or stand in for its dependencies. */
  included: string[];
  settings: string;
}

export const gradle: Ecosystem = {
  fileNames: /\.gradle(\.kts)?$|^gradle\.(properties|lockfile)$|\.versions\.toml$/,
  read(manifests, found) {
    const builds = readBuilds(manifests, found);
    for (const build of builds) readBuild(build, builds, found);
  },
};

export function readBuilds(manifests: readonly string[], found: Declarations): Build[] {
  const builds = manifests.filter((path) => SETTINGS.test(path)).map((path) => readSettings(path, found));
  const known = new Set(builds.flatMap((build) => [...build.directories.values()]));
  // A folder that the settings include in a way that cannot be read is still known by its build script.
  for (const script of manifests.filter((path) => /(^|\/)build\.gradle(\.kts)?$/.test(path))) {
    const directory = directoryOf(script);
    if (known.has(directory)) continue;
    const build = [...directoriesAbove(directory)].flatMap((above) => builds.filter(({ root }) => root === above))[0];
    const path = `:${directory.slice(build?.root.length).replace(/^\//, "").replaceAll("/", ":")}`;
    if (build !== undefined && !build.directories.has(path)) build.directories.set(path, directory);
    else builds.push({ root: directory, directories: new Map([[":", directory]]), included: [], settings: script });
  }
  return builds;
}

function codeOf(path: string, found: Declarations): string {
  return found.textOf(path).replace(STRING_OR_COMMENT, (token) => (token.startsWith("/") ? "" : token));
}

function readSettings(settings: string, found: Declarations): Build {
  const code = codeOf(settings, found);
  const root = directoryOf(settings);
  const absolute = (path: string): string => `:${path.replace(/^:/, "")}`;
  const directories = new Map([[":", root]]);
  for (const [, list = ""] of code.matchAll(/\binclude\b\s*\(?((?:\s*["'][^"'\n]*["']\s*,?)+)/g))
    for (const [, path = ""] of list.matchAll(/["']([^"'\n]*)["']/g))
      if (!path.includes("$")) directories.set(absolute(path), joinPath(root, ...path.split(":")));
  const moved = /\bproject\s*\(\s*["']([^"']+)["']\s*\)\.projectDir\s*=[^"'\n]*["'](?:\$\{?\w+Dir\}?\/)?([^"'$]+)["']/g;
  for (const [, path = "", directory = ""] of code.matchAll(moved))
    directories.set(absolute(path), pathFrom(settings, directory));
  for (const [path, directory] of directories)
    if (filesUnder(found.view, directory).length === 0) directories.delete(path);
  const included = [...code.matchAll(/\bincludeBuild\s*\(?\s*["']([^"'$]+)["']/g)].map((match) => match[1]!);
  return { root, directories, included: [...included, "buildSrc"].map((path) => pathFrom(settings, path)), settings };
}

function readBuild(build: Build, builds: readonly Build[], found: Declarations): void {
  const { root, directories, settings } = build;
  const hasMembers = directories.size > 1;
  if (hasMembers)
    found.workspaces.push({ directory: root, files: WORKSPACE_FILES, members: [...directories.values()] });
  const plugins = builds
    .filter((other) => other !== build && build.included.includes(other.root))
    .flatMap((other) => [...other.directories.values()])
    .map((directory): Dependency => ({ manifest: settings, scope: "build", directory }));
  const dependencies = new Map([...directories.keys()].map((path) => [path, [...plugins]]));
  const scripts = new Map<string, string>();
  for (const [path, directory] of directories) {
    const script = ["build", fileNameOf(directory), path.slice(path.lastIndexOf(":") + 1)]
      .flatMap((name) => [joinPath(directory, `${name}.gradle`), joinPath(directory, `${name}.gradle.kts`)])
      .find((candidate) => found.view.has(candidate));
    if (script === undefined) continue;
    scripts.set(path, script);
    for (const [owner, dependency] of referencesIn(script, path, build, found))
      dependencies.get(owner)?.push(dependency);
  }
  for (const [path, directory] of directories) {
    if (path === ":" && hasMembers && filesUnder(found.view, joinPath(root, "src")).length === 0) continue;
    found.projects.push({ directory, manifest: scripts.get(path) ?? settings, dependencies: dependencies.get(path)! });
  }
}

/** Each dependency in a script, with the path of the project that it is declared for. */
function* referencesIn(
  manifest: string,
  own: string,
  build: Build,
  found: Declarations,
): Generator<[string, Dependency]> {
  const code = codeOf(manifest, found);
  const paths = [...build.directories.keys()];
  const blocks = [
    ...code.matchAll(
      /(?:^|[{;])[ \t]*(?:subprojects|allprojects|configure\b.*|project\s*\(\s*["']([^"']+)["']\s*\))\s*\{/gm,
    ),
  ].map((match) => ({ start: match.index, end: endOfBlock(code, match.index + match[0].length), path: match[1] }));
  // An accessor is the path in camel case, so both are compared without case or separators.
  const squeezed = (path: string): string => path.replace(/[-_]/g, "").toLowerCase();
  for (const { 1: written, 2: opensBlock, 3: accessor, index } of code.matchAll(REFERENCE)) {
    const line = code.slice(code.lastIndexOf("\n", index) + 1, index);
    if (opensBlock && /(^|[{;])\s*$/.test(line)) continue;
    const wanted = `${squeezed(`:${accessor?.replaceAll(".", ":")}`)}:`;
    const candidates =
      accessor === undefined
        ? [written, `${own === ":" ? "" : own}:${written}`, `:${written}`]
        : paths.filter((path) => wanted.startsWith(`${squeezed(path)}:`)).sort((a, b) => b.length - a.length);
    const directory = candidates.map((path) => build.directories.get(path ?? "")).find((item) => item !== undefined);
    if (directory === undefined) {
      if (written !== undefined)
        found.complain(manifest, `it depends on ${written}, which the settings do not include`);
      else if (accessor === undefined) found.complain(manifest, "it names a project that is known only when it runs");
      continue;
    }
    const block = blocks.findLast(({ start, end }) => start < index && index < end);
    const owners =
      block === undefined ? [own] : block.path === undefined ? paths : [`:${block.path.replace(/^:/, "")}`];
    for (const owner of owners) yield [owner, { manifest, scope: scopeOf(line), directory }];
  }
}

function endOfBlock(code: string, start: number): number {
  let end = start;
  for (let depth = 1; end < code.length && depth > 0; end++)
    depth += code[end] === "{" ? 1 : code[end] === "}" ? -1 : 0;
  return end;
}

/** From the configuration that the line starts with. Test fixtures are shipped to other projects' tests. */
function scopeOf(line: string): Scope {
  const configuration = /(\w+)[^{;]*$/.exec(line)?.[1] ?? "";
  if (/^test(?!Fixtures)|Test[A-Z]/.test(configuration)) return "dev";
  return /^(compileOnly|annotationProcessor|kapt|ksp|classpath)/.test(configuration) ? "build" : "runtime";
}
