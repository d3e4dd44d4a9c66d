// Finds the file that a specifier means, as TypeScript and bundlers do, with nothing installed and nothing built.
// Aliases that only a bundler's configuration defines are not read, beyond the customary `@/`, `~/` and `$lib`.
import picomatch from "picomatch";
import { isTable, type Table, tableAt, textAt } from "../../base/data";
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../../base/paths";
import type { ModuleLookup, ModuleTarget } from "../../facts/rules";
import { isSearchedForManifests } from "../../projects/folders";
import type { FileView } from "../../repository/types";
import { GLOB_PREFIX } from "./specifiers";
import { mapSubpath, targetsOf } from "./subpaths";
import {
  type CompilerConfiguration,
  CONFIGURATION_NAME,
  placeOf,
  readCompilerConfiguration,
  readJson,
} from "./tsconfig";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".svelte", ".json", ".d.ts"];
const COMPILED = /(\.d)?\.[cm]?[jt]sx?$/;
const OUTPUT_FOLDERS = /^((dist|lib|build|out|es|esm|cjs|mjs|commonjs|types|modern|legacy|source)\/)+/;
const CUSTOMARY_ALIAS = /^([@~]{1,2}|\$lib)(?:\/|$)(.*)/;

interface Package {
  directory: string;
  json: Table;
  /** The file that each subpath was found to mean. */
  entries: Map<string, string | undefined>;
}

export class NodeModules implements ModuleLookup {
  private readonly paths: ReadonlySet<string>;
  private readonly packagesByDirectory = new Map<string, Package>();
  private readonly packagesByName = new Map<string, Package[]>();
  /** By directory: its own configurations, the main one first, then those that they refer to. */
  private readonly configurations = new Map<string, CompilerConfiguration[]>();
  private readonly answers = new Map<string, ModuleTarget>();
  private readonly files = new Map<string, string | undefined>();

  constructor(view: FileView) {
    this.paths = new Set(view.paths);
    const json = view.paths.filter((path) => path.endsWith(".json"));
    for (const path of json.filter((each) => fileNameOf(each) === "package.json")) {
      const found: Package = { directory: directoryOf(path), json: readJson(view, path), entries: new Map() };
      const name = isSearchedForManifests(path) ? textAt(found.json, "name") : undefined;
      this.packagesByDirectory.set(found.directory, found);
      if (name) this.packagesByName.set(name, [...(this.packagesByName.get(name) ?? []), found]);
    }
    const read = new Map<string, CompilerConfiguration>();
    const configurationAt = (path: string): CompilerConfiguration => {
      const locate = (specifier: string): string | undefined => {
        const [owner, subpath] = this.packageOfSpecifier(specifier, path);
        return owner && joinPath(owner.directory, mapSubpath(tableAt(owner.json, "exports"), subpath)?.[0] ?? subpath);
      };
      if (!read.has(path)) read.set(path, readCompilerConfiguration(view, path, locate));
      return read.get(path)!;
    };
    for (const path of json.filter((each) => CONFIGURATION_NAME.test(each)).sort((a, b) => a.length - b.length)) {
      const own = configurationAt(path);
      const earlier = this.configurations.get(directoryOf(path)) ?? [];
      const inside = own.references.filter((other) => !this.packagesByDirectory.has(directoryOf(other)));
      this.configurations.set(directoryOf(path), [...earlier, own, ...inside.map(configurationAt)]);
    }
  }

  resolve(specifier: string, from: string): ModuleTarget {
    const key = `${directoryOf(from)}\0${specifier}`;
    let answer = this.answers.get(key);
    if (!answer) this.answers.set(key, (answer = this.find(specifier, from)));
    return answer;
  }

  private find(written: string, from: string): ModuleTarget {
    if (written.startsWith(GLOB_PREFIX)) {
      const matches = picomatch(joinPath(directoryOf(from), written.slice(GLOB_PREFIX.length)) || ".");
      return { files: [...this.paths].filter((path) => matches(path)) };
    }
    const specifier = written.replace(/\?.*/, "");
    const isRelative = /^\.\.?(\/|$)/.test(specifier);
    const file = isRelative
      ? this.relative(specifier, from)
      : (this.configured(specifier, from) ?? this.packaged(specifier, from) ?? this.customary(specifier, from));
    if (file !== undefined) return { files: [file] };
    const isOurs = isRelative || specifier.startsWith("#") || CUSTOMARY_ALIAS.test(specifier);
    return isOurs || this.packageOfSpecifier(specifier, from)[0] ? "missing" : "foreign";
  }

  private relative(specifier: string, from: string): string | undefined {
    const place = joinPath(directoryOf(from), specifier);
    const found = /(^|\/)\.{0,2}$/.test(specifier) ? this.directoryEntry(place) : this.fileOrDirectory(place);
    const owner = found === undefined ? this.packageAbove(place) : undefined;
    return owner ? this.sourceOf(owner, place) : found;
  }

  private file(place: string): string | undefined {
    if (!this.files.has(place)) this.files.set(place, this.findFile(place));
    return this.files.get(place);
  }

  private findFile(place: string): string | undefined {
    // A `.js` specifier names the TypeScript source of that output first.
    const source = place.replace(/\.([cm]?)j(sx?)$/, ".$1t$2");
    if (this.paths.has(source)) return source;
    if (this.paths.has(place)) return place;
    const withExtension = (stem: string): string | undefined => {
      for (const extension of EXTENSIONS) if (this.paths.has(stem + extension)) return stem + extension;
      return undefined;
    };
    return withExtension(place) ?? (COMPILED.test(place) ? withExtension(place.replace(COMPILED, "")) : undefined);
  }

  private directoryEntry(place: string): string | undefined {
    const owner = this.packagesByDirectory.get(place);
    return (owner && this.entry(owner, ".")) ?? this.file(joinPath(place, "index"));
  }

  private fileOrDirectory(place: string): string | undefined {
    return this.file(place) ?? this.directoryEntry(place);
  }

  private packageAbove(path: string): Package | undefined {
    for (const directory of directoriesAbove(path)) {
      const found = this.packagesByDirectory.get(directory);
      if (found) return found;
    }
    return undefined;
  }

  private configured(specifier: string, from: string): string | undefined {
    let directory = directoryOf(from);
    while (directory !== "" && !this.configurations.has(directory)) directory = directoryOf(directory);
    for (const { paths, pathsHome, baseUrl } of this.configurations.get(directory) ?? []) {
      const mapped = (paths && mapSubpath(paths, specifier)) ?? [];
      const places = mapped.map((target) => placeOf(target, baseUrl ?? pathsHome!, directory));
      if (baseUrl !== undefined) places.push(joinPath(baseUrl, specifier));
      const found = firstOf(places, (place) => this.fileOrDirectory(place));
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** Among packages of one name, the one that shares most of its path with the importer. */
  private packageOfSpecifier(specifier: string, from: string): [Package | undefined, subpath: string] {
    const name = /^(@[^/]*\/)?[^/]*/.exec(specifier)![0];
    const candidates = this.packagesByName.get(name) ?? [];
    const nearest =
      candidates.length < 2
        ? candidates[0]
        : firstOf([...directoriesAbove(from)], (directory) =>
            candidates.find((each) => directory === "" || `${each.directory}/`.startsWith(`${directory}/`)),
          );
    return [nearest, `.${specifier.slice(name.length)}`];
  }

  private packaged(specifier: string, from: string): string | undefined {
    if (!specifier.startsWith("#")) {
      const [owner, subpath] = this.packageOfSpecifier(specifier, from);
      return owner && this.entry(owner, subpath);
    }
    const owner = this.packageAbove(from);
    return firstOf((owner && mapSubpath(tableAt(owner.json, "imports"), specifier)) ?? [], (target) => {
      if (target.startsWith(".")) return this.sourceOf(owner!, joinPath(owner!.directory, target));
      return target.startsWith("#") ? undefined : this.packaged(target, from);
    });
  }

  private entry(owner: Package, subpath: string): string | undefined {
    if (!owner.entries.has(subpath)) owner.entries.set(subpath, this.findEntry(owner, subpath));
    return owner.entries.get(subpath);
  }

  private findEntry(owner: Package, subpath: string): string | undefined {
    const { exports } = owner.json;
    const hasSubpaths = isTable(exports) && Object.keys(exports).some((key) => key.startsWith("."));
    const isMain = subpath === ".";
    const targets = hasSubpaths ? (mapSubpath(exports, subpath) ?? []) : isMain ? targetsOf(exports) : [];
    if (isMain)
      targets.push(...["source", "main", "module", "svelte", "types"].flatMap((key) => textAt(owner.json, key) ?? []));
    const plain = isMain ? "index" : subpath;
    targets.push(plain, joinPath("src", plain));
    return firstOf(targets, (target) => this.sourceOf(owner, joinPath(owner.directory, target)));
  }

  /** The source that a path in a package is, or is built from. */
  private sourceOf({ directory }: Package, place: string): string | undefined {
    const stem = place.replace(COMPILED, "");
    const sources: string[] = [];
    for (const { outDir, declarationDir, rootDir } of this.configurations.get(directory) ?? []) {
      const output = [outDir, declarationDir].find((folder) => folder && stem.startsWith(`${folder}/`));
      const roots = rootDir === undefined ? [joinPath(directory, "src"), directory] : [rootDir];
      if (output) sources.push(...roots.map((root) => joinPath(root, stem.slice(output.length + 1))));
    }
    if (!place.endsWith(".d.ts")) sources.push(place);
    const inner = directory === "" ? stem : stem.slice(directory.length + 1);
    if (OUTPUT_FOLDERS.test(inner)) {
      const rest = inner.replace(OUTPUT_FOLDERS, "").replace(/\.(esm?|cjs|umd|min)$/, "");
      sources.push(...["src", "src/lib", "source", ""].map((root) => joinPath(directory, root, rest)));
    }
    return firstOf([...sources, place], (source) => this.file(source) ?? this.file(joinPath(source, "index")));
  }

  private customary(specifier: string, from: string): string | undefined {
    const [, alias, rest = ""] = CUSTOMARY_ALIAS.exec(specifier) ?? [];
    const home = this.packageAbove(from)?.directory ?? "";
    const roots = alias === undefined ? [] : alias === "$lib" ? ["src/lib"] : ["src", "app", ""];
    return firstOf(roots, (root) => this.fileOrDirectory(joinPath(home, root, rest)));
  }
}

function firstOf<T, R>(items: readonly T[], find: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}
