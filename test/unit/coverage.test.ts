import assert from "node:assert/strict";
import { truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { CoverageReader } from "../../server/src/evidence/coverage/coverage";
import { scratchDirectory, write } from "../support/repository";

/** Sources are dated before the reports. `$ROOT` in a report stands for the folder. */
function setUp(sources, reports, { projects = ["."], configured = [] } = {}) {
  const root = scratchDirectory();
  write(root, sources);
  for (const path of Object.keys(sources)) utimesSync(join(root, path), 1000, 1000);
  write(
    root,
    Object.fromEntries(Object.entries(reports).map(([path, text]) => [path, text.replaceAll("$ROOT", root)])),
  );
  const reader = new CoverageReader(root);
  return { root, read: () => reader.read({ projects, configured, has: (path) => path in sources }) };
}

const hits = (coverage, path) => coverage.linesOf(path) && Object.fromEntries(coverage.linesOf(path));
const lcov = (path, ...lines) =>
  `TN:\r\nSF:${path}\r\nFN:1,f\r\n${lines.map((line) => `DA:${line}\r\n`).join("")}end_of_record\r\n`;

describe("coverage reports", () => {
  it("LCOV: finds files from the report's project, and by absolute paths from here or from another checkout", async () => {
    const sources = { "src/a.ts": "", "web/src/a.ts": "", "web/src/b.ts": "", "web/src/c.ts": "", "web/src/d.ts": "" };
    const report =
      lcov("src\\a.ts", "1,2", "2,0,checksum") +
      lcov("$ROOT/web/src/b.ts", "1,1") +
      lcov("/ci/web/src/c.ts", "1,3") +
      lcov("/ci/node_modules/x/src/d.ts", "1,1") +
      lcov("src/a.ts", "1,5");
    const coverage = await setUp(sources, { "web/coverage/lcov.info": report }, { projects: ["web"] }).read();
    assert.deepEqual(
      Object.keys(sources).map((path) => hits(coverage, path)),
      [undefined, { 1: 7, 2: 0 }, { 1: 1 }, { 1: 3 }, undefined],
    );
  });

  it("Cobertura: joins names to the sources, and counts a method's lines once", async () => {
    const line = '<lines><line number="3" hits="4"/></lines>';
    const xml = `<?xml version="1.0"?><!DOCTYPE coverage SYSTEM "coverage.dtd"><coverage><sources><source>$ROOT/src/shop</source></sources><packages><package><classes><class filename="a&amp;b.py"><methods><method>${line}</method></methods>${line}</class></classes></package></packages></coverage>`;
    assert.deepEqual(hits(await setUp({ "src/shop/a&b.py": "" }, { "coverage.xml": xml }).read(), "src/shop/a&b.py"), {
      3: 4,
    });
  });

  it("Go: finds files by import path, and adds up a block that several binaries ran", async () => {
    const profile =
      "mode: count\nex.com/m/v2/p/a.go:3.10,4.2 1 2\nex.com/m/v2/p/a.go:4.2,5.3 1 0\nex.com/m/v2/p/a.go:3.10,4.2 1 1\n";
    const { read } = setUp(
      { "api/go.mod": "module ex.com/m/v2\n", "api/p/a.go": "" },
      { "out/all.txt": profile },
      { projects: ["api"], configured: ["out/all.txt", "absent"] },
    );
    const coverage = await read();
    assert.deepEqual([hits(coverage, "api/p/a.go"), coverage.problems], [{ 3: 3, 4: 3, 5: 0 }, []]);
  });

  it("leaves out a file that was written after the report, until the report is written again", async () => {
    const { root, read } = setUp(
      { "a.ts": "", "b.ts": "" },
      { "lcov.info": lcov("a.ts", "1,1") + lcov("b.ts", "1,1") },
    );
    utimesSync(join(root, "lcov.info"), 2000, 2000);
    utimesSync(join(root, "a.ts"), 3000, 3000);
    const stale = await read();
    assert.deepEqual([hits(stale, "a.ts"), hits(stale, "b.ts")], [undefined, { 1: 1 }]);
    write(root, { "lcov.info": lcov("a.ts", "1,9") });
    assert.deepEqual(hits(await read(), "a.ts"), { 1: 9 });
  });

  it("names a report that is too large, without reading it", async () => {
    const { root, read } = setUp({}, { "lcov.info": "" });
    truncateSync(join(root, "lcov.info"), 129 * 2 ** 20);
    assert.match((await read()).problems[0].message, /over 128 MiB/);
  });

  it("names a damaged report, and uses none of it", async () => {
    for (const damaged of [
      "",
      "nonsense",
      `${lcov("a.ts", "1,1")}SF:b.ts\nDA:1,1\n`,
      lcov("a.ts", "1,x"),
      "<coverage><packages>",
      '<coverage><packages><class filename="a.ts"><lines><line number="1" hits="1"/>',
      "<report/>",
      "mode: set\na.ts:1",
    ]) {
      const coverage = await setUp({ "a.ts": "" }, { "coverage/lcov.info": damaged }).read();
      assert.equal(coverage.linesOf("a.ts"), undefined);
      assert.deepEqual(
        coverage.problems.map(({ kind, file }) => [kind, file]),
        [["coverage-unreadable", "coverage/lcov.info"]],
      );
    }
  });
});
