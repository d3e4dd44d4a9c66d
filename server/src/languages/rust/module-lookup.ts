// Which file a module or crate is, from Cargo's manifests and the layout. No source is read, so a file that only a
// `#[path]` attribute places is taken to be where its path suggests when it says `super` or `crate`.
import { parse } from "smol-toml";
import { listAt, type Table, textAt, valueAt } from "../../base/data";
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../../base/paths";
import type { ModuleLookup, ModuleTarget } from "../../facts/rules";
import { Declarations, named } from "../../projects/declarations";
import { dependenciesOf } from "../../projects/ecosystems/cargo";
import type { FileView } from "../../repository/types";
import { CHILD, CRATE, FILE, MACROS, MODULE_SUFFIX, PROGRAM, SUPER } from "./names";

const TARGET_KINDS = ["bin", "test", "example", "bench"];
const DISCOVERED_ROOT = /^(build|src\/(lib|main)|(src\/bin|tests|examples|benches)\/[^/]+(\/main)?)\.rs$/;

interface CargoPackage {
  library: string | undefined;
  programs: string[];
  /** The folder of the package behind each name that its code may use, its own included; undefined for a foreign one. */
  crates: Map<string, string | undefined>;
  /** In the first edition a `use` starts from the crate's root. */
  isFirstEdition: boolean;
}

const identifierOf = (name: string): string => name.replaceAll("-", "_");

export class CargoModules implements ModuleLookup {
  private readonly files: ReadonlySet<string>;
  private readonly packages = new Map<string, CargoPackage>();
  /** The crate roots in each folder, the library's first. */
  private readonly roots = new Map<string, string[]>();

  constructor(view: FileView) {
    this.files = new Set(view.paths);
    const documents = new Declarations(view).parseEach<Table>(named(view.paths, "Cargo.toml"), parse);
    const [declared, undiscovered] = [new Set<string>(), new Set<string>()];
    for (const [manifest, document] of documents) {
      if (!("package" in document)) continue;
      const folder = directoryOf(manifest);
      const library = joinPath(folder, textAt(document, "lib", "path") ?? "src/lib.rs");
      const crates = new Map<string, string | undefined>([
        [identifierOf(textAt(document, "lib", "name") ?? textAt(document, "package", "name") ?? ""), folder],
      ]);
      for (const { key, directory } of dependenciesOf(manifest, documents)) {
        const other = directory === undefined ? undefined : documents.get(joinPath(directory, "Cargo.toml"));
        const isRenamed = key !== textAt(other, "package", "name");
        crates.set(identifierOf(isRenamed ? key : (textAt(other, "lib", "name") ?? key)), other && directory);
      }
      const edition = valueAt(document, "package", "edition") ?? "2015";
      this.packages.set(folder, {
        library: this.files.has(library) ? library : undefined,
        programs: listAt(document, "bin")
          .flatMap((target) => textAt(target, "path") ?? [])
          .map((path) => joinPath(folder, path))
          .filter((path) => this.files.has(path)),
        crates,
        isFirstEdition: edition === "2015",
      });
      declared.add(library);
      if (valueAt(document, "package", "autotests") === false) undiscovered.add(joinPath(folder, "tests"));
      for (const target of TARGET_KINDS.flatMap((kind) => listAt(document, kind)))
        declared.add(joinPath(folder, textAt(target, "path") ?? ""));
    }
    for (const path of view.paths.filter((each) => each.endsWith(".rs"))) {
      const home = this.homeOf(path);
      const isDiscovered =
        home === undefined
          ? /(^|\/)(lib|main)\.rs$/.test(path)
          : DISCOVERED_ROOT.test(home === "" ? path : path.slice(home.length + 1));
      if (isDiscovered && !declared.has(path) && /(^|\/)src\/(main\.rs$|bin\/)/.test(path))
        this.packages.get(home ?? "")?.programs.push(path);
      if (declared.has(path) || (isDiscovered && fileNameOf(path) !== "mod.rs" && !undiscovered.has(directoryOf(path))))
        this.roots.set(directoryOf(path), [...(this.roots.get(directoryOf(path)) ?? []), path]);
    }
  }

  private homeOf(path: string): string | undefined {
    return [...directoriesAbove(path)].find((folder) => this.packages.has(folder));
  }

  private isRoot(path: string): boolean {
    return this.roots.get(directoryOf(path))?.includes(path) ?? false;
  }

  /** Several when the file may be a module of any of them, like `tests/common/mod.rs`. */
  private rootsOf(path: string): string[] {
    if (this.isRoot(path)) return [path];
    return [...directoriesAbove(path)].map((folder) => this.roots.get(folder)).find(Boolean) ?? [];
  }

  private fileOfModule(path: string): string | undefined {
    return [`${path}.rs`, `${path}/mod.rs`, path].find((each) => this.files.has(each));
  }

  /** Where the files of a module's submodules lie. */
  private folderOf(path: string): string {
    return this.isRoot(path) || fileNameOf(path) === "mod.rs" ? directoryOf(path) : path.slice(0, -".rs".length);
  }

  /** A macro's scope follows the order of `mod` lines. That is not followed: its whole package sees it. */
  packageOf(path: string): string {
    return this.homeOf(path) ?? "";
  }

  resolve(specifier: string, from: string): ModuleTarget {
    if (specifier.startsWith(MACROS)) {
      const [home, name] = [this.packageOf(from), specifier.slice(MACROS.length)];
      const crates = this.packages.get(home)?.crates;
      const folder = crates?.has(name) ? crates.get(name) : home;
      return folder === undefined ? "foreign" : { package: folder };
    }
    const files = this.filesOf(specifier, from).filter((file) => file !== undefined);
    return files.length > 0 ? { files } : specifier.endsWith(MODULE_SUFFIX) ? "foreign" : "missing";
  }

  private filesOf(specifier: string, from: string): (string | undefined)[] {
    if (specifier.startsWith(PROGRAM)) {
      const programs = /(^|\/)tests\//.test(from) ? (this.packages.get(this.packageOf(from))?.programs ?? []) : [];
      const isNamed = (path: string): boolean =>
        path.replace(/(\/main)?\.rs$/, "").endsWith(`/${specifier.slice(PROGRAM.length)}`);
      return [programs.find(isNamed) ?? programs.find((path) => !path.includes("src/bin/")) ?? programs[0]];
    }
    if (specifier === CRATE) return this.rootsOf(from);
    if (specifier.startsWith(FILE))
      return [joinPath(directoryOf(from), specifier.slice(FILE.length))].filter((path) => this.files.has(path));
    if (specifier.startsWith(CHILD)) {
      const relative = specifier.slice(CHILD.length);
      return [
        this.fileOfModule(joinPath(this.folderOf(from), relative)) ??
          this.fileOfModule(joinPath(directoryOf(from), relative)),
      ];
    }
    if (specifier.startsWith(SUPER)) {
      const folder = [...directoriesAbove(this.folderOf(from))][specifier.length / SUPER.length - 1];
      return folder === undefined ? [] : (this.roots.get(folder) ?? [this.fileOfModule(folder)]);
    }
    const name = specifier.slice(0, -MODULE_SUFFIX.length);
    const own = this.packages.get(this.homeOf(from) ?? "");
    const crate = own?.crates.get(name);
    if (crate !== undefined) return [this.packages.get(crate)?.library];
    const root = own?.isFirstEdition ? this.rootsOf(from)[0] : undefined;
    return root === undefined ? [] : [this.fileOfModule(joinPath(directoryOf(root), name))];
  }

  /** A crate is compiled as a whole. A module that test targets share does not bring them in. */
  alsoLoads(path: string): readonly string[] {
    const roots = this.rootsOf(path).filter((root) => root !== path);
    return roots.length > 1 && /(^|\/)(tests|examples|benches|bin)$/.test(directoryOf(roots[0]!)) ? [] : roots;
  }
}
