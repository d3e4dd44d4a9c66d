// The TypeScript language service, finding the references of a function after each edit to it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript-language-service";

/** Milliseconds for each of `texts`, after the service has answered once. `line` is inside the function. */
export function timeReferences(root: string, paths: string[], file: string, line: number, texts: string[]): number[] {
  const target = join(root, file);
  let [version, text] = [0, readFileSync(target, "utf8")];
  const names = paths.filter((path) => /\.[cm]?tsx?$/.test(path)).map((path) => join(root, path));
  const service = ts.createLanguageService({
    getScriptFileNames: () => names,
    getScriptVersion: (name) => String(name === target ? version : 0),
    getProjectVersion: () => String(version),
    getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(name === target ? text : (ts.sys.readFile(name) ?? "")),
    getCompilationSettings: () => ({
      module: ts.ModuleKind.Preserve,
      target: ts.ScriptTarget.ESNext,
      jsx: ts.JsxEmit.Preserve,
      allowImportingTsExtensions: true,
      noEmit: true,
    }),
    getCurrentDirectory: () => root,
    getDefaultLibFileName: (options) => ts.getDefaultLibFilePath(options),
    fileExists: (name) => ts.sys.fileExists(name),
    readFile: (name) => ts.sys.readFile(name),
  });

  const offset = text
    .split("\n")
    .slice(0, line - 1)
    .join("\n").length;
  const around = (item: ts.NavigationTree): ts.NavigationTree => {
    const inner = item.childItems?.find(
      ({ spans, nameSpan }) => nameSpan && spans.some(({ start, length }) => start < offset && offset < start + length),
    );
    return inner ? around(inner) : item;
  };
  const position = around(service.getNavigationTree(target)).nameSpan?.start ?? 0;
  const find = () => {
    const start = performance.now();
    if (!service.findReferences(target, position)?.length)
      throw new Error(`TypeScript finds no function around ${file}:${line}.`);
    return performance.now() - start;
  };
  find();
  return texts.map((edited) => {
    [version, text] = [version + 1, edited];
    return find();
  });
}
