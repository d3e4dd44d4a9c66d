// pyproject.toml (PEP 621, dependency groups, uv, Poetry, PDM), setup.cfg, setup.py and requirements files.
// setup.py is code: only a literal name and literal lists of requirements are read from it.
import { parse } from "smol-toml";
import { listAt, type Table, tableAt, textAt, textsAt, valueAt } from "../../base/data";
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../../base/paths";
import {
  type Declarations,
  type Dependency,
  type Ecosystem,
  filesUnder,
  isUnder,
  named,
  pathFrom,
  type Scope,
} from "../declarations";
import { parseIni } from "../ini";
import { normalisedName, parseRequirement, REQUIREMENTS_FILE } from "./requirements";

export const python: Ecosystem = {
  fileNames:
    /^(pyproject\.toml|setup\.(cfg|py)|(uv|poetry|pdm|Pipfile)\.lock|Pipfile|pylock\.toml|requirements.*\.in)$/,
  read(manifests, found) {
    for (const [manifest, document] of found.parseEach<Table>(named(manifests, "pyproject.toml"), parse))
      readPyproject(manifest, document, found);
    for (const manifest of named(manifests, "setup.cfg")) readSetupCfg(manifest, found);
    for (const manifest of named(manifests, "setup.py")) readSetupPy(manifest, found);
    const requirements = manifests.filter((path) => REQUIREMENTS_FILE.test(path) || path.endsWith(".in"));
    // Deepest first, so that a folder knows whether there are projects below it.
    for (const manifest of requirements.sort((a, b) => homeOf(b).length - homeOf(a).length))
      readRequirementsFile(manifest, found);
  },
};

function requirementsOf(lines: readonly string[], scope: Scope, manifest: string): Dependency[] {
  return lines.flatMap((line) => parseRequirement(line, scope, manifest) ?? []);
}

function readPyproject(manifest: string, document: Table, found: Declarations): void {
  const [uv, poetry] = [tableAt(document, "tool", "uv"), tableAt(document, "tool", "poetry")];
  if ("workspace" in uv)
    found.workspaces.push({ directory: directoryOf(manifest), files: ["pyproject.toml", "uv.lock"] });
  if (!("project" in document) && Object.keys(poetry).length === 0) return;

  const groups = (...keys: string[]): string[] =>
    Object.values(tableAt(document, ...keys)).flatMap((group) => textsAt(group));
  const listed = [
    ...requirementsOf(textsAt(document, "project", "dependencies"), "runtime", manifest),
    ...requirementsOf(groups("project", "optional-dependencies"), "optional", manifest),
    ...requirementsOf(textsAt(document, "build-system", "requires"), "build", manifest),
    ...requirementsOf(groups("dependency-groups"), "dev", manifest),
    ...requirementsOf(groups("tool", "pdm", "dev-dependencies"), "dev", manifest),
    ...requirementsOf(textsAt(uv, "dev-dependencies"), "dev", manifest),
  ];
  const sources = new Map(Object.entries(tableAt(uv, "sources")).map(([key, value]) => [normalisedName(key), value]));
  const dependencies = listed.flatMap((dependency) =>
    "name" in dependency && sources.has(dependency.name)
      ? fromSources(dependency.name, sources.get(dependency.name), dependency.scope, manifest)
      : [dependency],
  );
  const poetryTables: [unknown, Scope][] = [
    [poetry.dependencies, "runtime"],
    [poetry["dev-dependencies"], "dev"],
    ...Object.entries(tableAt(poetry, "group")).map(([group, table]): [unknown, Scope] => [
      valueAt(table, "dependencies"),
      group === "main" ? "runtime" : "dev",
    ]),
  ];
  for (const [table, scope] of poetryTables)
    for (const [key, source] of Object.entries(tableAt(table)))
      dependencies.push(...fromSources(normalisedName(key), source, scope, manifest));

  const name = textAt(document, "project", "name") ?? textAt(poetry, "name");
  found.addProject(manifest, name && normalisedName(name), dependencies);
}

/** uv and Poetry both say where a requirement comes from with one table, or with a list of alternatives. */
function fromSources(name: string, sources: unknown, declared: Scope, manifest: string): Dependency[] {
  return listAt(sources).flatMap((source): Dependency[] => {
    const scope = declared === "runtime" && valueAt(source, "optional") === true ? "optional" : declared;
    const path = textAt(source, "path");
    if (textAt(source, "git") ?? textAt(source, "url") ?? /\.(whl|zip|tar\.gz)$/.test(path ?? "")) return [];
    if (path !== undefined) return [{ manifest, scope, directory: pathFrom(manifest, path) }];
    return [{ manifest, scope, name, local: valueAt(source, "workspace") === true }];
  });
}

function readSetupCfg(manifest: string, found: Declarations): void {
  const sections = parseIni(found.textOf(manifest));
  const name = textAt(sections, "metadata", "name");
  if (name === undefined && !("options" in sections)) return;
  const listed = (value: unknown, scope: Scope): Dependency[] =>
    requirementsOf(
      textAt(value)
        ?.replace(/^file:.*/, "")
        .split("\n") ?? [],
      scope,
      manifest,
    );
  found.addProject(manifest, name && normalisedName(name), [
    ...listed(sections.options?.install_requires, "runtime"),
    ...listed(sections.options?.setup_requires, "build"),
    ...listed(sections.options?.tests_require, "dev"),
    ...Object.values(sections["options.extras_require"] ?? {}).flatMap((extra) => listed(extra, "optional")),
  ]);
}

const SETUP_ARGUMENTS: Record<string, Scope> = {
  install_requires: "runtime",
  setup_requires: "build",
  tests_require: "dev",
  extras_require: "optional",
};

function readSetupPy(manifest: string, found: Declarations): void {
  const code = found.textOf(manifest).replace(/^[ \t]*#.*/gm, "");
  const call = code.search(/\bsetup\s*\((?![^()]*\):)/);
  if (call < 0 || !/\b(setuptools|distutils|skbuild)\b/.test(code)) return;
  const literalFor = (variable: string): string | undefined =>
    new RegExp(String.raw`\b${variable}\s*=\s*(\[(?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*\]|\{[^}]*\})`).exec(code)?.[1];
  const dependencies = Object.entries(SETUP_ARGUMENTS).flatMap(([argument, scope]) => {
    const value = new RegExp(String.raw`\b${argument}\s*=\s*(\w*)`).exec(code.slice(call))?.[1];
    if (value === undefined) return [];
    const literal = literalFor(value || argument);
    if (literal === undefined && scope === "runtime" && !/requirements/.test(code))
      found.complain(manifest, `its ${argument} cannot be read without running it`);
    const strings = [...(literal ?? "").matchAll(/(["'])(.*?)\1(\s*:)?/g)].filter((match) => !match[3]);
    return requirementsOf(
      strings.map((match) => match[2]!),
      scope,
      manifest,
    );
  });
  const name = /\bname\s*=\s*["']([\w.-]+)["']/.exec(code.slice(call))?.[1];
  found.addProject(manifest, name && normalisedName(name), dependencies);
}

/** The folder that pip is run from to install a requirements file. */
export function homeOf(manifest: string): string {
  const folder = directoryOf(manifest);
  return fileNameOf(folder) === "requirements" ? directoryOf(folder) : folder;
}

/** The file adds to the Python project around it. Without one, an application's folder is a project by this alone. */
function readRequirementsFile(manifest: string, found: Declarations): void {
  // A page of reStructuredText about a database's constraints has such a name too.
  if (/^\.\. [\w:-]+::/m.test(found.textOf(manifest))) return;
  const home = homeOf(manifest);
  const scope = /dev|test|lint|doc|\bci\b/i.test(manifest.slice(home.length)) ? "dev" : "runtime";
  const lines = found
    .textOf(manifest)
    .replace(/\\\r?\n/g, " ")
    .split("\n");
  const exists = (dependency?: Dependency): boolean =>
    dependency !== undefined && "directory" in dependency && filesUnder(found.view, dependency.directory).length > 0;
  const dependencies = lines.flatMap((line) => {
    // pip starts a path from its working directory, which is either the file's home or the root.
    const readings = [joinPath(home, "_"), "_"].map((base) => parseRequirement(line, scope, manifest, base));
    return readings.find(exists) ?? readings[0] ?? [];
  });
  const owner = [home, ...directoriesAbove(home)]
    .map((directory) => found.projects.find((project) => project.directory === directory))
    .find((project) => project !== undefined);
  if (owner !== undefined) {
    const isAside = owner.directory !== home && /^(docs?|tests?)$/.test(fileNameOf(home));
    owner.dependencies.push(...dependencies.map((item): Dependency => (isAside ? { ...item, scope: "dev" } : item)));
  } else if (isApplication(home, found)) {
    found.projects.push({ directory: home, manifest, dependencies });
  }
}

/** The root of a monorepo often lists its tools' requirements; as a project it would hide files of unknown reach. */
function isApplication(directory: string, { view, projects }: Declarations): boolean {
  return (
    !/^(docs?|tests?|\..*)$/.test(fileNameOf(directory)) &&
    !projects.some((project) => isUnder(project.directory, directory)) &&
    !["pnpm-workspace.yaml", "package.json", "Cargo.toml", "go.work", "pom.xml"].some(
      (name) => directory === "" && view.has(name),
    ) &&
    filesUnder(view, directory).some((path) => path.endsWith(".py"))
  );
}
