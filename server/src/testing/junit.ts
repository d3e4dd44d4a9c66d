// Reads the cases in JUnit XML, and works out which test file each came from. Every runner says that differently.
import { firstLineOf, listAt, textAt, valueAt } from "../base/data";
import { UserError } from "../base/errors";
import { directoryOf, extensionOf } from "../base/paths";
import { parseXml } from "../base/xml";

export interface Failure {
  name: string;
  /** Paths, class names and package names that the case and its suites give, most telling first. */
  hints: string[];
  /** The message and the stack. */
  output: string;
}

export interface JunitCase extends Failure {
  className: string;
  suite: string;
  /** What it wrote to stdout. */
  printed: string;
  status: "passed" | "failed" | "skipped";
}

export function parseJunit(text: string, label: string): { cases: number; failures: Failure[] } {
  const cases = junitCases(text, label);
  const failed = cases.filter(({ status }) => status === "failed");
  return { cases: cases.length, failures: failed.map(({ name, hints, output }) => ({ name, hints, output })) };
}

export function junitCases(text: string, label: string): JunitCase[] {
  let document;
  try {
    document = parseXml(text);
  } catch (error) {
    throw new UserError(`${label} is not valid XML (${firstLineOf(error)}); give the JUnit report of a finished run`);
  }
  if (!("testsuites" in document || "testsuite" in document))
    throw new UserError(`${label} has no <testsuite>; give the JUnit report of a full run`);
  const found: JunitCase[] = [];
  const visit = (suite: unknown, inherited: readonly string[]): void => {
    const hints = [...attributesOf(suite, "file", "filepath", "name"), ...inherited];
    for (const test of listAt(suite, "testcase")) {
      const faults = [...listAt(test, "failure"), ...listAt(test, "error")];
      const name = textAt(test, "@name") ?? "";
      found.push({
        name,
        className: textAt(test, "@classname") ?? "",
        suite: textAt(suite, "@name") ?? "",
        printed: textAt(test, "system-out") ?? "",
        // A file that fails to load is reported as a case with the file's name.
        hints: [...attributesOf(test, "file", "classname"), ...hints, name],
        output: faults.map(textOfFault).join("\n"),
        status: faults.length > 0 ? "failed" : listAt(test, "skipped").length > 0 ? "skipped" : "passed",
      });
    }
    for (const inner of listAt(suite, "testsuite")) visit(inner, hints);
  };
  visit(valueAt(document, "testsuites") ?? document, []);
  return found;
}

/** Its text mostly repeats its message, before the stack. */
function textOfFault(fault: unknown): string {
  if (typeof fault === "string") return fault;
  const [message = "", text = ""] = [textAt(fault, "@message"), textAt(fault, "#text")];
  return text.includes(message) ? text : `${message}\n${text}`;
}

function attributesOf(element: unknown, ...names: string[]): string[] {
  return names.flatMap((name) => textAt(element, `@${name}`) || []);
}

/** The test files that a failure may have come from: one where the report tells, none where nothing fits. */
export function filesOf(failure: Failure, testFiles: readonly string[], textOf: (file: string) => string): string[] {
  const hints = failure.hints.map((hint) => hint.replaceAll("\\", "/").replace(/^(\.\.?\/)+/, ""));
  const endsWith = (path: string, ending: string): boolean => `/${path}`.endsWith(`/${ending}`);
  const longest = (files: readonly string[]): string[] =>
    files.filter((file) => !files.some((other) => other.endsWith(`/${file}`)));
  const stemOf = (file: string): string => file.slice(0, file.length - extensionOf(file).length);
  const searches: (() => readonly string[])[] = [
    // A path from the project's folder, or an absolute one.
    ...hints.map((hint) => () => testFiles.filter((file) => endsWith(file, hint))),
    ...hints.map((hint) => () => longest(testFiles.filter((file) => endsWith(hint, file)))),
    // The stack is more exact than a class name such as node:test's "test".
    () => longest(testFiles.filter((file) => failure.output.includes(`/${file}:`))),
    // "tests.test_cart.TestTotal" or "com.shop.CartTest$Inner", dropping classes from the end.
    ...hints.flatMap((hint) => {
      const parts = /^[\w-]+([.$+]\w+)*$/.test(hint) ? hint.split(/[.$+]/) : [];
      const paths = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("/"));
      return paths.map((path) => () => testFiles.filter((file) => endsWith(stemOf(file), path)));
    }),
  ];
  const title = failure.name
    .split(" > ")
    .at(-1)!
    .replace(/[[(].*|(?<=^Test\w*)\/.*/s, "")
    .replace(/^.*::/, "");
  const mention = new RegExp(String.raw`(?<!\w)${title.replace(/[^\w\s]/g, "\\$&")}(?!\w)`);
  const declaring = (files: readonly string[]): string[] =>
    title === "" ? [] : files.filter((file) => mention.test(textOf(file)));
  for (const search of searches) {
    const files = search();
    if (files.length === 1) return [...files];
    if (files.length > 1) return declaring(files).length > 0 ? declaring(files) : [...files];
  }
  // Go names only the package, and .NET a class that need not match its folder: look for the test's own name.
  const files = declaring(testFiles);
  const near = files.filter((file) =>
    hints.some((hint) => endsWith(hint, directoryOf(file)) || hint.endsWith(`.${stemOf(file).split("/").at(-1)}`)),
  );
  return near.length > 0 ? near : files;
}
