// Valid syntax that the grammar rejects, and text of the same length that it accepts in its place.
import type { Range } from "../../syntax/facts-builder";
import { blank } from "../blank";

const placeholder = (text: string): string => text.replaceAll(/[^\r\n]/g, "_").replaceAll(/(?<=[\r\n])_+/g, blank);

/** A bare `&` in JSX text or in an attribute's string. */
const JSX_AMPERSAND = /(?<!&)&(?![&=])/g;

const MASKS: [RegExp, (match: string) => string][] = [
  // Variance: `<in out T>`.
  [/(?<=[<,]\s*(?:const\s+)?)(?:in\s+out|in|out)(?=\s+[A-Za-z_$][\w$]*\s*(?:[,>=]|extends\b))/g, blank],
  [/(?<=\bexport\s+)type(?=\s*\*)/g, blank],
  [/(?<=\bimport\s+)(?:defer|source)(?=\s*\*|\s+\w+\s+from\b)/g, blank],
  [/(?<=\bimport)\.(?:defer|source)(?=\()/g, blank],
  [/(?<=\bexport\b[^;]{0,2000}?\bfrom\s*["'][^"'\n]*["'] *)(?:with|assert)\s*\{[^{}]*\}/g, blank],
  // `f<typeof import("a")>()` and `import("a").B<C>`.
  [/(?<=<\s*typeof\s+)import\(\s*["'][^"'\n]*["']\s*\)/g, placeholder],
  [/\bimport\(\s*["'][^"'\n]*["']\s*\)(?=(?:\.[\w$]+)+\s*[<[])/g, placeholder],
  // A generic call signature after a member that ends with no semicolon.
  [
    /[ \t](?=<(?:\s|const\s|[A-Z_]\w*(?:[,>]\s*[(\w]|\s+extends\s|\s*=)))(?<=(?:[\w$\])}"']|[^=]>)[ \t]*(?:\/\/.*)?\n(?:\s*(?:\/\*(?:[^*]|\*(?!\/))*\*\/|\/\/.*\n))*\s*)/g,
    () => ";",
  ],
  [/(?<=\bfor\s*(?:await\s*)?\(\s*)(?:await\s+)?using(?=\s+\w+\s+of\b)/g, (match) => "const".padEnd(match.length)],
  [/(?<=\b(?:static|override)\s+)accessor(?=\s+[\w#])/g, blank],
  // Type arguments on a tagged template.
  [/(?<=[\w$])<[^`()\n]*>(?=`)/g, blank],
  // Keywords as names.
  [/(?<=\n[ \t]+(?:readonly )?)(?:in|instanceof)(?=\??:)|(?<=\b(?:let|var) )(?:as|satisfies|of)\b/g, placeholder],
  [JSX_AMPERSAND, () => "+"],
];

/** The text with one kind of syntax masked, for each kind that occurs in it. A mask may match valid code too. */
export function* maskedVersions(current: () => [text: string, errors: readonly Range[]]): Generator<string> {
  for (const [pattern, replace] of MASKS) {
    const [text, errors] = current();
    if (errors.length === 0) return;
    const isAtError = (at: number): boolean => errors.some(({ start, end }) => start - 1 <= at && at <= end + 1);
    const masked = text.replaceAll(pattern, (match, at: number) =>
      pattern !== JSX_AMPERSAND || isAtError(at) ? replace(match) : match,
    );
    if (masked !== text) yield masked;
  }
}
