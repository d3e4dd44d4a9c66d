// The code that meets the machine's own paths, run with Windows's rules for paths on a made-up disk that ignores case.
import { buildSync } from "esbuild";
import assert from "node:assert/strict";
import { join, win32 } from "node:path";
import { runInThisContext } from "node:vm";

const ROOT = "C:\\Code\\My Shop";
/** What `subst` or a junction leads to. */
const DRIVE = /^s:\\?/i;

function onWindows(source: string, files: Record<string, string> = {}) {
  const paths = Object.keys(files).map((file) => win32.join(ROOT, file));
  const find = (path: string) => {
    const wanted = win32.resolve(path.replace(DRIVE, `${ROOT}\\`)).toLowerCase();
    const found = paths.find((each) => `${each}\\`.toLowerCase().startsWith(wanted.replace(/\\?$/, "\\")));
    if (!found) throw new Error(`ENOENT: ${path}`);
    return found.slice(0, wanted.length);
  };
  const contentOf = (path: string) => Object.values(files)[paths.indexOf(find(path))];
  const modules = {
    "node:path": win32,
    "node:fs": {
      constants: {},
      realpathSync: { native: find },
      statSync: (path: string) => ({ mtimeMs: 0, size: contentOf(path)?.length, isFile: () => true }),
    },
    "node:fs/promises": { readFile: async (path: string) => Buffer.from(contentOf(path)!) },
  };
  const [bundle] = buildSync({
    stdin: { contents: source, resolveDir: join(__dirname, "../../server/src") },
    bundle: true,
    write: false,
    platform: "node",
    mainFields: ["module", "main"],
  }).outputFiles;
  const module = { exports: {} };
  const load = (name: string) => modules[name] ?? require(name);
  runInThisContext(`(module, require, process) => {${bundle!.text}\n}`)(module, load, { platform: "win32" });
  return module.exports;
}

describe("on Windows", () => {
  let lsp;
  before(
    () => (lsp = onWindows('export * from "./lsp/locations"; export * from "./base/paths";', { "Src/App.ts": "" })),
  );
  const fileOf = (uri: string) => lsp.pathBelow(ROOT, lsp.realPathOf(lsp.pathOfUri(uri)));

  it("a file is the same under any spelling of its drive and case", () => {
    for (const uri of [
      "file:///c%3A/Code/My%20Shop/Src/App.ts",
      "file:///C:/Code/My%20Shop/Src/App.ts",
      "FILE:///c:/code/my shop/src/APP.ts",
      "file:///s%3A/Src/App.ts",
    ])
      assert.equal(fileOf(uri), "Src/App.ts", uri);
    assert.equal(fileOf("file:///c%3A/code/my%20shop/src/New/Unsaved.ts"), "Src/New/Unsaved.ts");
  });

  it("a file on another drive, on a share or in a folder with a longer name is elsewhere", () => {
    for (const start of ["/d%3A/Code/My%20Shop", "server/Code/My%20Shop", "/c%3A/Code/My%20Shop2"])
      assert.equal(fileOf(`file://${start}/Src/App.ts`), undefined, start);
  });

  it("the client is answered in its own spelling", () => {
    const locations = new lsp.Locations(ROOT);
    assert.equal(locations.uriOf("Src/App.ts"), "file:///c%3A/Code/My%20Shop/Src/App.ts");
    locations.addAlias(lsp.pathOfUri("file:///s%3A/Src"));
    assert.equal(locations.uriOf("Src/b.ts"), "file:///s%3A/Src/b.ts");
    locations.rememberDocument("Src/App.ts", "file:///S:/src/app.ts");
    assert.equal(locations.uriOf("Src/App.ts"), "file:///S:/src/app.ts");
  });

  it("a coverage report finds files from this drive, another one, Linux and its own folder", async () => {
    const written = {
      "src/a.ts": "c:\\code\\My Shop\\src\\a.ts",
      "src/b.ts": "D:\\a\\shop\\src\\b.ts",
      "src/c.ts": "/home/ci/shop/src/c.ts",
      "src/d.ts": "src\\d.ts",
    };
    const report = Object.values(written).map((path) => `SF:${path}\r\nDA:1,1\r\nend_of_record\r\n`);
    const { CoverageReader } = onWindows('export * from "./evidence/coverage/coverage";', {
      ...written,
      "coverage/lcov.info": report.join(""),
    });
    const coverage = await new CoverageReader(ROOT).read({
      projects: [],
      configured: [],
      has: (path) => path in written,
    });
    assert.deepEqual(
      Object.keys(written).filter((path) => coverage.linesOf(path)?.get(1) !== 1),
      [],
    );
  });
});
