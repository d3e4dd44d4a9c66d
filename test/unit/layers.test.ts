import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { closureOf } from "../../server/src/base/collections";
import { FRAMEWORKS } from "../../server/src/frameworks/registry";
import { LANGUAGES } from "../../server/src/languages/registry";

const ROOT = join(__dirname, "../..");

const sources = ["client", "server/src"].flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => posix.join(folder, name.replaceAll("\\", "/")))
    .map((path) => ({ path, text: readFileSync(join(ROOT, path), "utf8") })),
);

const imports = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/^(?:import|export)( type)?\b[^;"]*? from "([^"]+)";$|\b(?:import|require)\("([^"]+)"\)/gm)].map(
    ([, type, named, dynamic]) => {
      const specifier = (named ?? dynamic)!;
      return {
        from: path,
        to: specifier.startsWith(".") ? posix.join(posix.dirname(path), specifier) : specifier,
        isType: Boolean(type),
      };
    },
  ),
);
type Import = (typeof imports)[number];

/** The folder of `server/src` that holds a path and, in folders of plug-ins, the one below it. */
const placeOf = (path: string) => /^server\/src\/([^/]+)\/(?:([^/]+)\/)?/.exec(path)?.slice(1) ?? [];
const folderOf = (path: string) => placeOf(path)[0];

function forbid(from: RegExp, isForbidden: (each: Import) => unknown) {
  const offenders = imports.filter((each) => from.test(each.from) && isForbidden(each));
  assert.deepEqual(
    offenders.map((each) => `${each.from} imports ${each.to}`),
    [],
  );
}

function forbidText(where: RegExp, forbidden: RegExp) {
  const code = (text: string) => text.replaceAll(/^\s*(\/\/|\/?\*).*$/gm, "");
  const offenders = sources.filter(({ path, text }) => where.test(path) && forbidden.test(code(text)));
  assert.deepEqual(
    offenders.map(({ path }) => path),
    [],
  );
}

/** The packages, Node's among them, that running these files loads. */
function packagesBehind(where: RegExp) {
  const start = sources.map(({ path }) => path).filter((path) => where.test(path));
  const loaded = closureOf(start, (path) =>
    imports.filter(({ from, isType }) => from === path && !isType).map(({ to }) => (folderOf(to) ? `${to}.ts` : to)),
  );
  return [...loaded].filter((path) => !folderOf(path)).sort();
}

const ANYWHERE = /^/;
const CORE = /^server\/src\/(graph|change|impact)\//;
const ADAPTERS = /^server\/src\/(lsp|cli|mcp)\//;
/** Code that several languages or frameworks share. */
const SHARED = new Set(["jvm", "routing"]);

describe("the layers", () => {
  it("are read from every source file", () => assert.ok(imports.length > sources.length));

  it("leave no file loose", () => forbidText(/^server\/src\/[^/]+$/, ANYWHERE));

  it("form no cycle, not even of types", () => {
    const importedBy = (folder: string) =>
      imports.flatMap(({ from, to }) => (folderOf(from) === folder && folderOf(to) !== folder && folderOf(to)) || []);
    const folders = new Set(sources.flatMap(({ path }) => folderOf(path) ?? []));
    assert.deepEqual(
      [...folders].filter((folder) => closureOf(importedBy(folder), importedBy).has(folder)),
      [],
    );
  });

  it("let base/ and facts/ import nothing else of ours", () =>
    forbid(/^server\/src\/(base|facts)\//, ({ from, to }) => folderOf(to) && folderOf(to) !== folderOf(from)));

  it("let the client use only the protocol, and the server nothing of the client", () => {
    forbid(/^client\//, ({ to }) => to.startsWith("server/") && folderOf(to) !== "protocol");
    forbid(/^server\//, ({ to }) => to.startsWith("client/"));
  });

  it("put nothing behind the protocol that reads files or starts programs", () =>
    assert.deepEqual(packagesBehind(/^server\/src\/protocol\//), ["node:path"]));

  it("let adapters use only the engine, the protocol, the formats and base/, and never each other", () => {
    const allowed = [undefined, "base", "engine", "protocol", "report"];
    forbid(ADAPTERS, ({ from, to }) => ![...allowed, folderOf(from)].includes(folderOf(to)));
    forbid(ANYWHERE, ({ from, to }) => ADAPTERS.test(to) && folderOf(from) !== folderOf(to));
  });

  it("keep I/O, the parser and LSP out of the core", () => {
    assert.deepEqual(packagesBehind(CORE), ["diff", "node:path"]);
    forbid(CORE, ({ to }) => /^(server\/src\/(syntax|languages|frameworks)\/|vscode|web-tree-sitter)/.test(to));
  });

  it("keep the names of languages and frameworks out of the core and of syntax/", () => {
    const where = /^server\/src\/(graph|change|impact|syntax)\//;
    const languages = LANGUAGES.flatMap(({ family, extensions }) => [family, ...extensions.map((end) => `\\${end}`)]);
    forbidText(CORE, new RegExp(`["'](${languages.join("|").replaceAll("+", "\\+")})["']`));
    const frameworks = FRAMEWORKS.map(({ name }) => name.split(/[ ,]/)[0]!.replaceAll(".", "\\."));
    forbidText(where, new RegExp(`\\b(${frameworks.filter((name) => name !== "HTTP").join("|")})\\b`, "i"));
    forbid(/^server\/src\/syntax\//, ({ to }) => /^server\/src\/(languages|frameworks)\//.test(to));
  });

  it("let only a registry import a language, and a framework only a language's plug-in interface", () =>
    forbid(ANYWHERE, ({ from, to }) => {
      const [folder, language] = placeOf(to);
      if (folder !== "languages" || !language || from.startsWith(`server/src/languages/${language}/`)) return false;
      if (folderOf(from) === "frameworks") return !to.endsWith(`${language}/plugin`);
      return (
        !/^server\/src\/languages\/(registry|plugins)\.ts$/.test(from) &&
        !(folderOf(from) === folder && SHARED.has(language))
      );
    }));

  it("let only the registry import a framework", () =>
    forbid(ANYWHERE, ({ from, to }) => {
      const [folder, framework] = placeOf(to);
      if (folder !== "frameworks" || !framework || from.startsWith(`server/src/frameworks/${framework}/`)) return false;
      return from !== "server/src/frameworks/registry.ts" && !(folderOf(from) === folder && SHARED.has(framework));
    }));

  it("let only the registry import a runner", () => {
    const runners = imports.filter(({ from }) => from === "server/src/testing/runners/runners.ts").map(({ to }) => to);
    const isRunner = (to: string) => runners.includes(to) && /\/runners\/(?!runner$)/.test(to);
    assert.ok(runners.filter(isRunner).length > 5);
    forbid(/^(?!server\/src\/testing\/runners\/runners\.ts)/, ({ to }) => isRunner(to));
  });

  it("never edit a finished Report", () =>
    forbidText(ANYWHERE, /\breport\.[\w.]+( [-+|&?]*= |\.(push|splice|sort|reverse|pop|shift|unshift)\()/));

  it("let no answer depend on the Node.js that runs us", () => forbidText(/^server\//, /\bin globalThis\b/));
});
