// C#. A namespace is a package, whatever the folders of its files.
import { MAY_FIT, type ModuleLookup, type Role } from "../../facts/rules";
import type { FileView } from "../../repository/types";
import type { Language } from "../language";
import { isOneOf } from "../word-list";
import { ARRAY, CALL_SIGNATURE, PROJECT_USINGS } from "./names";
import { PRELUDE } from "./prelude";

const TEST_PLACE = /(^|\/)([\w.]*\.)?(\w*Tests?|tests?|Specs?|TestUtils)\/|Tests?\.cs$/;
const WIDENING = ["byte", "short", "int", "long", "float", "double", "decimal"];
const VALUE_TYPES = new Set([
  ...WIDENING,
  "bool",
  "char",
  "TimeSpan",
  "DateTime",
  "DateTimeOffset",
  "Guid",
  "CancellationToken",
]);
const CLOSED_TYPES = new Set([...VALUE_TYPES, "String", ARRAY, "Func", "Action"]);
const TO_OBJECT = 40;

/** Types and extension methods that later releases of .NET added, and that projects had written for themselves. */
const wasAddedLater = isOneOf(`
  HashCode Index Range Half DateOnly TimeOnly TimeProvider Lock PriorityQueue OrderedDictionary ReadOnlySet IReadOnlySet
  ReferenceEqualityComparer UnreachableException Append Prepend Chunk CountBy AggregateBy DistinctBy ExceptBy IntersectBy
  UnionBy MaxBy MinBy Order OrderDescending Shuffle SkipLast TakeLast ToHashSet Zip LeftJoin RightJoin AsReadOnly
  GetValueOrDefault TryAdd Remove Deconstruct Contains StartsWith EndsWith Split WaitAsync ReadExactly`);

/** Test code is support here; a file counts as a test once it is seen to declare tests. */
const roleOf = (path: string): Role => (TEST_PLACE.test(path) ? "support" : "source");

function modules(view: FileView): ModuleLookup {
  const projects = view.paths.filter((path) => /\.(csproj|props|targets)$/.test(path));
  const usings = projects.flatMap((path) =>
    [...(view.text(path) ?? "").matchAll(/<Using\s+Include="([\w.]+)"\s*\/>/g)].map((match) => match[1]!),
  );
  const imported = { packages: [...new Set(usings)] };
  return {
    resolve: (name) => (name === PROJECT_USINGS ? imported : { package: name }),
    packageOf: (_, declared = "") => declared,
  };
}

function conversionCost(given: string, wanted: string): number | undefined {
  if (given === wanted) return 0;
  if (wanted === "object" || wanted === "*") return TO_OBJECT;
  if (given === "null") return VALUE_TYPES.has(wanted) ? MAY_FIT : 1;
  const [from, to] = [WIDENING.indexOf(given), WIDENING.indexOf(wanted)];
  if (from >= 0 && to > from) return to - from;
  return given === "" || CLOSED_TYPES.has(given) || CLOSED_TYPES.has(wanted) ? undefined : MAY_FIT;
}

export const csharp: Language = {
  name: "C#",
  family: "dotnet",
  extensions: [".cs"],
  extractor: () => import("./extract"),
  prelude: { extension: ".cs", text: PRELUDE },
  modules,
  files: { roleOf, isEntryPoint: (path) => /(^|\/)([\w.]*Benchmarks?|samples?)\//.test(path) },
  names: {},
  types: { areStatic: true, callMember: CALL_SIGNATURE, unseenInstances: "anywhere" },
  calls: {
    everyTypeHas: (name) => /^(ToString|Equals|GetHashCode)$/.test(name),
    isLibraryName: (name, namespace = "") => /^(System|Microsoft)(\.|$)/.test(namespace) || wasAddedLater(name),
  },
  overloads: { conversionCost, arrays: { type: ARRAY, isPrimitive: (name) => VALUE_TYPES.has(name) } },
};
