// Finds the directory behind an import path, through go.mod, go.work and their `replace` lines.
import { append } from "../../base/collections";
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../../base/paths";
import type { ModuleLookup, ModuleTarget } from "../../facts/rules";
import { parseDirectives, replacementsOf } from "../../projects/ecosystems/go";
import type { FileView } from "../../repository/types";

/** Directories by module path. */
type Roots = Map<string, string>;

export class GoModules implements ModuleLookup {
  private readonly directories = new Set<string>();
  private readonly tests = new Map<string, string[]>();
  /** What the manifests in each directory say. */
  private readonly declared = new Map<string, Roots>();
  private readonly everyModule: Roots = new Map();

  constructor(view: FileView) {
    for (const path of view.paths) {
      const [directory, name] = [directoryOf(path), fileNameOf(path)];
      if (name.endsWith(".go")) this.directories.add(directory);
      if (name.endsWith("_test.go")) append(this.tests, directory, path);
      if (name !== "go.mod" && name !== "go.work") continue;
      const directives = parseDirectives(view.text(path) ?? "");
      const roots = new Map([...(this.declared.get(directory) ?? []), ...replacementsOf(path, directives)]);
      const module = directives("module")[0]?.[0];
      if (module !== undefined) roots.set(module, directory);
      if (module !== undefined && !this.everyModule.has(module)) this.everyModule.set(module, directory);
      this.declared.set(directory, roots);
    }
  }

  resolve(specifier: string, from: string): ModuleTarget {
    if (specifier.startsWith(".")) return { package: joinPath(directoryOf(from), specifier) };
    // Another module of the repository is taken at its state here, whichever version is required.
    const nearestFirst = [...directoriesAbove(from)].flatMap((directory) => this.declared.get(directory) ?? []);
    for (const module of [specifier, ...directoriesAbove(specifier)]) {
      const root = [...nearestFirst, this.everyModule].find((roots) => roots.has(module))?.get(module);
      const directory = root === undefined ? undefined : joinPath(root, `.${specifier.slice(module.length)}`);
      if (directory !== undefined && this.directories.has(directory)) return { package: directory };
    }
    return this.everyModule.size === 0 ? this.withoutModules(specifier) : "foreign";
  }

  /** In a GOPATH checkout, an import path is a host, an owner and a repository, then the directory. */
  private withoutModules(specifier: string): ModuleTarget {
    const directory = /^[^/]+\.[^/]+\/[^/]+\/[^/]+\/(.+)/.exec(specifier)?.[1];
    return directory !== undefined && this.directories.has(directory) ? { package: directory } : "foreign";
  }

  /** A directory may hold external tests and programs such as generators beside the package that is imported. */
  packageOf(path: string, declared = ""): string {
    const isApart = declared === "main" || (declared.endsWith("_test") && path.endsWith("_test.go"));
    return isApart ? `${directoryOf(path)}:${declared}` : directoryOf(path);
  }

  /** The test files of a directory are one program. The first loads the rest, which keeps the edges linear. */
  alsoLoads(path: string): readonly string[] {
    const tests = path.endsWith("_test.go") ? (this.tests.get(directoryOf(path)) ?? []) : [];
    return tests[0] === path ? tests.slice(1) : tests.slice(0, 1);
  }
}
