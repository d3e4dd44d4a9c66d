// The only place that names the languages.
import { extensionOf } from "../base/paths";
import { cpp } from "./cpp/language";
import { csharp } from "./csharp/language";
import { elixir } from "./elixir/language";
import { go } from "./go/language";
import { java } from "./java/language";
import { kaikai } from "./kaikai/language";
import { kotlin } from "./kotlin/language";
import type { Language } from "./language";
import { python } from "./python/language";
import { rust } from "./rust/language";
import { templates } from "./templates/language";
import { typescript } from "./typescript/language";

export const LANGUAGES: readonly Language[] = [
  // One a line.
  python,
  rust,
  typescript,
  cpp,
  csharp,
  elixir,
  go,
  kaikai,
  java,
  kotlin,
  templates,
];

const byExtension = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((end) => [end, language] as const)),
);

export function languageOfExtension(extension: string): Language | undefined {
  return byExtension.get(extension);
}

const CLAIMING = LANGUAGES.filter((language) => language.claims);

export function languageOf(path: string): Language | undefined {
  return byExtension.get(extensionOf(path)) ?? CLAIMING.find((language) => language.claims!(path));
}

/** The extension that a file is read by: its own, unless a language claimed it. */
export function formatOf(path: string): string {
  const own = extensionOf(path);
  return byExtension.has(own) ? own : (languageOf(path)?.extensions[0] ?? own);
}

// prettier-ignore
const OTHER_LANGUAGES: Readonly<Record<string, string>> = {
  ".rb": "Ruby", ".php": "PHP", ".swift": "Swift", ".scala": "Scala", ".dart": "Dart", ".lua": "Lua", ".pl": "Perl",
  ".hs": "Haskell", ".ml": "OCaml", ".clj": "Clojure", ".erl": "Erlang", ".zig": "Zig", ".m": "Objective-C",
  ".fs": "F#", ".vb": "Visual Basic", ".groovy": "Groovy", ".r": "R", ".R": "R", ".jl": "Julia", ".sh": "Shell",
  ".astro": "Astro", ".pyx": "Cython",
};

/** The name of a file's programming language, when it is one that is not analysed. */
export function unanalysedLanguageOf(path: string): string | undefined {
  return languageOf(path) ? undefined : OTHER_LANGUAGES[extensionOf(path)];
}
