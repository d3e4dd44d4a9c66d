// Java.
import { preludeText } from "../jvm/prelude";
import { JVM_RULES } from "../jvm/rules";
import type { Language } from "../language";

export const java: Language = {
  ...JVM_RULES,
  name: "Java",
  extensions: [".java"],
  extractor: () => import("./extract"),
  prelude: { extension: ".java", text: preludeText() },
  files: { ...JVM_RULES.files, isConfiguration: (path) => /(^|\/)module-info\.java$/.test(path) },
};
