// Kotlin. It shares Java's family and rules, so calls go both ways. Scripts (`.kts`) are build files, and are not read.
import { JVM_RULES } from "../java/jvm";
import type { Language } from "../language";
import { isCommonName, PRELUDE } from "./prelude";

export const kotlin: Language = {
  ...JVM_RULES,
  name: "Kotlin",
  extensions: [".kt"],
  extract: async (text) => (await import("./extract")).extract(text),
  prelude: { extension: ".java", text: PRELUDE },
  isCommonName,
};
