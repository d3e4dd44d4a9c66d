import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { LANGUAGES } from "../../server/src/languages/registry";

const ROOT = join(__dirname, "../..");

const sources = ["client", "server/src"].flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => posix.join(folder, name.replaceAll("\\", "/")))
    .map((path) => ({ path, text: readFileSync(join(ROOT, path), "utf8") })),
);

const imports = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/^(?:import|export)( type)?\b[^;"]*? from "([^"]+)";$|\bawait import\("([^"]+)"\)/gm)].map(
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

const offenders = (from: RegExp, isForbidden: (each: (typeof imports)[number]) => boolean) =>
  imports.filter((each) => from.test(each.from) && isForbidden(each)).map((each) => `${each.from} imports ${each.to}`);

const CORE = /^server\/src\/(graph|change|impact)\//;

describe("the layers", () => {
  it("are read from every source file", () => assert.ok(imports.length > sources.length));

  it("let the client use only the protocol", () => {
    assert.deepEqual(
      offenders(/^client\//, ({ to }) => to.startsWith("server/") && to !== "server/src/protocol/protocol"),
      [],
    );
  });

  it("let adapters use only the engine, the Report, each other and the small helpers beside the engine", () => {
    assert.deepEqual(
      offenders(/^server\/src\/(lsp|cli|mcp)\//, ({ to }) =>
        /^server\/src\/(?!(base|engine|protocol|report|lsp|cli|mcp)\/).+\//.test(to),
      ),
      [],
    );
  });

  it("keep I/O, the parser and LSP out of the core", () => {
    const allowed = /^(server\/src\/((graph|change|impact|facts|protocol)\/.+|base\/(paths|collections))|diff)$/;
    assert.deepEqual(
      offenders(
        CORE,
        ({ to, isType }) => !allowed.test(to) && !(isType && /^server\/src\/(?!syntax|lsp|languages)/.test(to)),
      ),
      [],
    );
  });

  it("keep the names of languages out of the core's code", () => {
    const names = new RegExp(
      `["'](${LANGUAGES.flatMap(({ family, extensions }) => [family, ...extensions.map((end) => `\\${end}`)])
        .join("|")
        .replaceAll("+", "\\+")})["']`,
    );
    assert.deepEqual(
      sources.filter(({ path, text }) => CORE.test(path) && names.test(text)).map(({ path }) => path),
      [],
    );
  });

  it("let only the registry import a language", () => {
    assert.deepEqual(
      offenders(/^server\/src\/(?!languages\/)/, ({ to }) => /^server\/src\/languages\/.+\//.test(to)),
      [],
    );
  });
});
