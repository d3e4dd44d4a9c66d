// What the languages of the JVM share: packages, source sets, and the rules of overloading.
import type { Role } from "../../facts/rules";
import type { Language } from "../language";
import { conversionCost, isPrimitive } from "./conversions";
import { ARRAY, CALL_SIGNATURE } from "./prelude";

const SOURCE_SET = /(?:^|\/)src\/([\w-]+)\/(?:java|kotlin)\d*\//;
const TEST_SET = /^(it|test.*|.*Tests?([A-Z].*)?|.*-tests?)$/;
const TEST_PLACE = /(^|\/)(tests?|javatests|[a-z]+Test)\/|(Tests?|TestCase|IT|Spec)\.\w+$/;

/** Test code is support here; a file counts as a test once it is seen to hold a class that a runner collects. */
function roleOf(path: string): Role {
  const sourceSet = SOURCE_SET.exec(path)?.[1];
  return (sourceSet === undefined ? TEST_PLACE.test(path) : TEST_SET.test(sourceSet)) ? "support" : "source";
}

export const JVM_RULES: Omit<Language, "name" | "extensions" | "extract"> = {
  family: "jvm",
  // A file declares its package, whatever its directory.
  modules: () => ({ resolve: (name) => ({ package: name }), packageOf: (_, declared = "") => declared }),
  roleOf,
  buildUnitOf: (path) => /^(.*?\/)?src\//.exec(path)?.[1] ?? "",
  isEntryPoint: (path) => SOURCE_SET.exec(path)?.[1] === "jmh",
  overloads: true,
  conversionCost,
  arrayType: ARRAY,
  isPrimitive,
  callMember: CALL_SIGNATURE,
  keepsMethodsApart: true,
  hasOpenPackages: true,
  isStandardPackage: (name) => /^(java\.(lang|util|io|math|nio)|kotlin)\b/.test(name),
  isStaticallyTyped: true,
  findsTypesAtRunTime: true,
};

/** `a.b.C.d` as the package `a.b` and the names after it. By convention only a type's name has a capital first. */
export function splitQualified(parts: readonly string[], isWholePackage: boolean): [string, string[]] {
  const type = parts.findIndex((part) => /^\p{Lu}/u.test(part));
  const end = type >= 0 ? Math.max(type, 1) : isWholePackage ? parts.length : parts.length - 1;
  return [parts.slice(0, end).join("."), parts.slice(end)];
}
