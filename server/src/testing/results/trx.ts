// The TRX report of .NET's test platforms. A result names its definition, which has the class and the method.
import { textAt } from "../../base/data";
import { elementsNamed, parseXml } from "../../base/xml";
import type { Observed } from "./results";

const STATUSES: Record<string, Observed["status"]> = {
  Passed: "passed",
  NotExecuted: "skipped",
  Inconclusive: "skipped",
};

export function readTrx(text: string, fileOfClass: (name: string) => string | undefined): Observed[] {
  const document = parseXml(text);
  const definitions = new Map([...elementsNamed(document, "UnitTest")].map((test) => [textAt(test, "@id"), test]));
  return [...elementsNamed(document, "UnitTestResult")].map((result) => {
    const definition = definitions.get(textAt(result, "@testId"));
    // "Shop.CartTests+Empty, Shop.Tests", and a method that may carry its class and its arguments.
    const className = (textAt(definition, "TestMethod", "@className") ?? "").split(/[,(]/)[0]!;
    const method = (textAt(definition, "TestMethod", "@name") ?? "").split("(")[0]!.split(".").at(-1)!;
    const details = ["Message", "StackTrace"].flatMap((part) => textAt(result, "Output", "ErrorInfo", part) ?? []);
    return {
      file: fileOfClass(className),
      titles: [...className.split(".").at(-1)!.split("+"), method.trim()],
      status: STATUSES[textAt(result, "@outcome") ?? ""] ?? "failed",
      message: details.join("\n") || undefined,
    };
  });
}
