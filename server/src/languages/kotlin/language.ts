// Kotlin. It shares Java's family and rules, so calls go both ways. Scripts (`.kts`) are build files, and are not read.
import { isLibraryType, isOfObject, JVM_RULES } from "../jvm/rules";
import type { Language } from "../language";
import { isOneOf } from "../word-list";
import { isCommonName, PRELUDE } from "./prelude";

/** What every file imports, beyond the prelude. */
const isImportedByDefault = isOneOf(`
  Result Triple Regex ArrayDeque TODO assert require check error repeat with runCatching synchronized maxOf minOf print
  println buildList buildSet buildMap sequence generateSequence compareBy compareByDescending compareValues readLine readln`);
const isStandardExtension = isOneOf(`
  takeIf takeUnless runCatching coerceIn coerceAtLeast coerceAtMost chunked windowed zip zipWithNext unzip flatten shuffled
  sum average scan reduce runningFold removeFirst removeLast removeFirstOrNull removeLastOrNull randomOrNull minOfOrNull
  toIntOrNull toLongOrNull toDoubleOrNull toBooleanStrict toHexString digitToInt isNullOrBlank ifBlank capitalize
  decodeToString encodeToByteArray appendLine stackTraceToString readText writeText readBytes copyTo`);

export const kotlin: Language = {
  ...JVM_RULES,
  name: "Kotlin",
  extensions: [".kt"],
  extractor: () => import("./extract"),
  prelude: { extension: ".java", text: PRELUDE },
  overloads: { ...JVM_RULES.overloads, isCommonName },
  calls: {
    everyTypeHas: isOfObject,
    // A smart cast is not always seen.
    goesByRuntimeType: () => true,
    isLibraryName: (name, _, isExtension) =>
      isExtension ? isCommonName(name) || isStandardExtension(name) : isImportedByDefault(name) || isLibraryType(name),
  },
};
