// C and C++, read with one grammar. All files are one package, as they are to a linker; includes only say what loads.
import { posix } from "node:path";
import { extensionOf, stemOf } from "../../base/paths";
import { MAY_FIT, type ModuleLookup, type Role } from "../../facts/rules";
import type { FileView } from "../../repository/types";
import type { Language } from "../language";
import { C_STRING, CALL_OPERATOR, HEADER_EXTENSIONS, IF_PRESENT, PROGRAM, SOURCE_EXTENSIONS } from "./names";
import { PRELUDE } from "./prelude";

const EXTENSIONS = [...SOURCE_EXTENSIONS, ...HEADER_EXTENSIONS];
const TEST_PLACE =
  /(^|\/)((unit_?)?[tT]ests?|testing|testsuite)\/|(^|\/)(tests?([_-][^/]*|utils?|harness)?|[^/]*([_.-](unit)?tests?|Tests?|_test_\w+))\.\w+$/;
const INTEGER = /^(bool|char|short|int|long|unsigned|signed|s?size_t|ptrdiff_t|u?int(\d+|ptr)_t)\b[^*]*$/;
const FRACTION = /^(float|(long )?double)$/;
const [PROMOTION, CONVERSION, AS_TEMPLATE, CONSTRUCTION] = [1, 2, 0.75, 30];

/** Test code is support here; a file counts as a test once it is seen to declare tests or a `main`. */
const roleOf = (path: string): Role => (TEST_PLACE.test(path) ? "support" : "source");
const isSource = (path: string): boolean => SOURCE_EXTENSIONS.includes(extensionOf(path));

/** Those of `paths` that share the most folders with `from`. */
function nearest(paths: readonly string[], from: string): string[] {
  const folders = from.split("/").slice(0, -1);
  const shared = paths.map((path) => path.split("/").findIndex((part, at) => part !== folders[at]));
  const most = Math.max(...shared);
  return paths.filter((_, at) => shared[at] === most);
}

function modules(view: FileView): ModuleLookup {
  const byStem = new Map<string, string[]>();
  for (const path of view.paths) {
    if (!EXTENSIONS.includes(extensionOf(path))) continue;
    const stem = stemOf(path);
    if (!byStem.get(stem)?.push(path)) byStem.set(stem, [path]);
  }
  const namesakes = (path: string): string[] => byStem.get(stemOf(path)) ?? [];
  return {
    resolve(written, from) {
      if (written === PROGRAM) return { package: "" };
      const specifier = written.replace(IF_PRESENT, "");
      const beside = posix.join(posix.dirname(from), specifier);
      if (namesakes(specifier).includes(beside)) return { files: [beside] };
      // The include path is the build's secret, so any folder may be on it.
      const ending = `/${specifier.replace(/^(\.\.?\/)+/, "")}`;
      const found = namesakes(specifier).filter((path) => `/${path}`.endsWith(ending));
      return found.length > 0 || specifier !== written ? { files: nearest(found, from) } : "foreign";
    },
    packageOf: () => "",
    // Whoever includes a header is linked with the source file of the same name.
    alsoLoads: (path) => (isSource(path) ? [] : nearest(namesakes(path).filter(isSource), path)),
  };
}

function conversionCost(given: string, wanted: string): number | undefined {
  if (given === wanted) return 0;
  if (wanted === "*") return AS_TEMPLATE;
  const isNumber = (name: string): boolean => INTEGER.test(name) || FRACTION.test(name);
  const isText = (name: string): boolean => name === C_STRING || name === "string" || name === "string_view";
  if (given === "null") return wanted.endsWith("*") ? PROMOTION : isNumber(wanted) ? undefined : MAY_FIT;
  if (isNumber(given) && isNumber(wanted))
    return FRACTION.test(given) === FRACTION.test(wanted) ? PROMOTION : CONVERSION;
  if (isText(given) && isText(wanted)) return wanted === C_STRING ? undefined : CONVERSION;
  if (given === "") return wanted === "void*" || isNumber(wanted) ? CONSTRUCTION + 1 : undefined;
  const isKnown = (name: string): boolean => isNumber(name) || isText(name);
  return isKnown(given) && isKnown(wanted) ? undefined : MAY_FIT;
}

export const cpp: Language = {
  name: "C and C++",
  family: "c",
  extensions: EXTENSIONS,
  extractor: () => import("./extract"),
  prelude: { extension: ".h", text: PRELUDE },
  modules,
  files: { roleOf, isEntryPoint: (path) => /(^|\/)(bench(marks?)?|samples?|fuzz\w*)\//.test(path) },
  names: {
    separateDeclarations: { isCompiledApart: isSource },
    packages: { buildUnitOf: (path) => posix.dirname(path) },
  },
  // Memory can be cast to any type, and a template or macro makes types that it does not name.
  types: { areStatic: true, callMember: CALL_OPERATOR, unseenInstances: "anywhere" },
  calls: {},
  overloads: { conversionCost, constructionCost: CONSTRUCTION },
};
