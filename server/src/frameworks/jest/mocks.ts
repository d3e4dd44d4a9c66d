// Manual mocks, which a runner puts in the place of a module with no import to show it.
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../../base/paths";
import { Kind } from "../../facts/facts";
import type { ModuleLookup, ModuleTarget } from "../../facts/rules";
import { readModuleSettings } from "../../projects/module-settings";
import type { FileView } from "../../repository/types";
import type { LookupExtension } from "../framework";

/** Starts the specifier of the manual mock of a module. */
export const MOCK_OF = "mock of:";
/** The key is the folder whose tests all get the stub. */
const STUB = "stub";

const withoutExtension = (path: string): string => path.replace(/\.\w+$/, "");

export function readMocks(view: FileView, language: ModuleLookup): LookupExtension {
  const mocks = view.paths.filter((path) => path.includes("__mocks__/"));
  const byStem = new Map(mocks.map((path) => [withoutExtension(path).replace(/\/index$/, ""), path]));
  const packageOf = (path: string): string =>
    [...directoriesAbove(path)].find((folder) => view.has(joinPath(folder, "package.json"))) ?? "";
  const filesOf = (target: ModuleTarget): readonly string[] =>
    typeof target === "object" && "files" in target ? target.files : [];

  // Jest mocks a library without being asked, and `moduleNameMapper` may put a stub in the place of any style or picture.
  const stubs = new Map<string, string>();
  for (const path of mocks) {
    const mocked = `./${fileNameOf(withoutExtension(path))}`;
    const isOfLibrary = filesOf(language.resolve(mocked, joinPath(directoryOf(path), "../_"))).length === 0;
    if (isOfLibrary && view.text(joinPath(packageOf(path), "package.json"))?.match(/jest|react-scripts/))
      stubs.set(path, packageOf(path));
  }
  for (const { pattern, targets, home } of [...readModuleSettings(view).values()].flatMap(({ aliases }) => aliases)) {
    for (const target of pattern.source.includes("\\.") ? targets.filter((each) => /^\/[^$]*$/.test(each)) : [])
      for (const path of filesOf(language.resolve(`.${target}`, "_"))) stubs.set(path, home);
  }
  const homes = new Set(stubs.values());

  return {
    resolve(specifier, from) {
      if (!specifier.startsWith(MOCK_OF)) return undefined;
      const mocked = specifier.slice(MOCK_OF.length);
      const [file] = mocks.length > 0 ? filesOf(language.resolve(mocked, from)) : [];
      const stems = file
        ? [joinPath(directoryOf(file), "__mocks__", withoutExtension(fileNameOf(file))).replace(/\/index$/, "")]
        : [...directoriesAbove(from)].map((folder) => joinPath(folder, "__mocks__", mocked.replace(/^node:/, "")));
      const files = stems.flatMap((stem) => byStem.get(stem) ?? []);
      return files.length > 0 ? { files: files.slice(0, 1) } : "foreign";
    },
    endsOf(path, role, definitions) {
      const home = stubs.get(path);
      if (home !== undefined) {
        const code = [...definitions.keys()].filter((at) => definitions[at]!.kind !== Kind.Alias);
        return code.map((definition) => ({ side: "provides", definition, channel: STUB, keys: [home] }));
      }
      const folders =
        role === "test" && homes.size > 0 ? [...directoriesAbove(path)].filter((each) => homes.has(each)) : [];
      return folders.map((folder) => ({ side: "consumes", definition: 0, channel: STUB, keys: [folder] }));
    },
  };
}
