// Valid syntax that the grammar rejects, and text of the same length that it accepts in its place.

const blank = (text: string): string => text.replaceAll(/[^\r\n]/g, " ");
const placeholder = (text: string): string => text.replaceAll(/[^\r\n]/g, "_").replaceAll(/(?<=[\r\n])_+/g, blank);

const MASKS: [RegExp, (match: string, ...groups: string[]) => string][] = [
  // Variance: `<in out T>`.
  [/(?<=[<,]\s*(?:const\s+)?)(?:in\s+out|in|out)(?=\s+[A-Za-z_$][\w$]*\s*(?:[,>=]|extends\b))/g, blank],
  [/(?<=\bexport\s+)type(?=\s*\*)/g, blank],
  [/(?<=\bimport\s+)(?:defer|source)(?=\s*\*|\s+\w+\s+from\b)/g, blank],
  [/(?<=\bexport\b[^;]{0,2000}?\bfrom\s*["'][^"'\n]*["'] *)(?:with|assert)\s*\{[^{}]*\}/g, blank],
  // `f<typeof import("a")>()` and `import("a").B<C>`.
  [/(?<=<\s*typeof\s+)import\(\s*["'][^"'\n]*["']\s*\)/g, placeholder],
  [/\bimport\(\s*["'][^"'\n]*["']\s*\)(?=(?:\.[\w$]+)+\s*[<[])/g, placeholder],
  // A generic call signature after a member that ends with no semicolon.
  [
    /(?<=[\w$>\])}"'][ \t]*(?:\/\/.*)?\r?\n(?:\s*(?:\/\*(?:[^*]|\*(?!\/))*\*\/|\/\/.*\n))*[ \t]*)[ \t](?=<(?:\s|const\s|[A-Z_]\w*(?:[,>]\s*[(\w]|\s+extends\s|\s*=)))/g,
    () => ";",
  ],
  [/(?<=\bfor\s*(?:await\s*)?\(\s*)(?:await\s+)?using(?=\s+\w+\s+of\b)/g, (match) => "const".padEnd(match.length)],
  [/(?<=\bstatic\s+)accessor(?=\s+[\w#])/g, blank],
];

/** A bare `&` in JSX text or in an attribute's string. */
const JSX_AMPERSAND = /(?<=="[^"\n]*|>[^<>{}=;]*)(?<!&)&(?![&=]|#?\w+;)(?=[^"\n]*"|[^<>{}=;]*[<{])/g;

export function maskRejectedSyntax(text: string, hasJsx: boolean): string {
  const masked = MASKS.reduce((current, [pattern, replace]) => current.replaceAll(pattern, replace), text);
  return hasJsx ? masked.replaceAll(JSX_AMPERSAND, "+") : masked;
}
