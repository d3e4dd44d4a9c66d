// Java.
import type { Language } from "../language";
import { JVM_RULES } from "./jvm";
import { preludeText } from "./prelude";

export const java: Language = {
  ...JVM_RULES,
  name: "Java",
  extensions: [".java"],
  extractor: () => import("./extract"),
  prelude: { extension: ".java", text: preludeText() },
  isConfiguration: (path) => /(^|\/)module-info\.java$/.test(path),
};
