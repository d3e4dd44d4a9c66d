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

  it("JaCoCo: finds a package's files in the report's project, else in the only one that has them", async () => {
    const file = (name) =>
      `<sourcefile name="${name}"><line nr="3" mi="0" ci="4" mb="0" cb="0"/><line nr="5" mi="2" ci="0"/></sourcefile>`;
    const xml = `<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report name="a"><sessioninfo id="s"/><group name="g"><package name="com/x"><class name="com/x/A"><method name="f" line="3"/></class>${["A.java", "B.java", "C.java", "D.kt"].map(file).join("")}</package></group></report>`;
    const java = (project, name) => `${project}/src/main/java/com/x/${name}.java`;
    const covered = [java("a", "A"), java("b", "B"), "a/src/main/kotlin/x/D.kt"];
    const others = [java("b", "A"), java("b", "C"), java("c", "C")];
    const sources = Object.fromEntries([...covered, ...others].map((path) => [path, ""]));
    const coverage = await setUp(
      sources,
      { "a/target/site/jacoco/jacoco.xml": xml },
      { projects: ["a", "b", "c"] },
    ).read();
    for (const path of covered) assert.deepEqual(hits(coverage, path), { 3: 1, 5: 0 }, path);
    for (const path of others) assert.equal(hits(coverage, path), undefined, path);
  });

  it("Clover: reads statements, methods and conditions", async () => {
    const lines =
      '<line num="1" count="2" type="method"/><line num="2" count="2" type="stmt"/><line num="2" truecount="1" falsecount="1" type="cond"/><line num="3" count="0" type="stmt"/>';
    const xml = `<coverage clover="3.2.0"><project><metrics/><package name="src"><file name="a.ts" path="$ROOT/src/a.ts"><class name="A"/>${lines}</file></package></project></coverage>`;
    assert.deepEqual(hits(await setUp({ "src/a.ts": "" }, { "coverage/clover.xml": xml }).read(), "src/a.ts"), {
      1: 2,
      2: 2,
      3: 0,
    });
  });

  it("Istanbul: gives a line the highest count of the statements that start on it", async () => {
    const at = (line) => ({ start: { line, column: 0 }, end: { line: line + 1, column: null } });
    const file = { path: "src/a.ts", statementMap: { 0: at(2), 1: at(2), 2: at(4) }, s: { 0: 3, 1: 1, 2: 0 } };
    const { read } = setUp(
      { "src/a.ts": "" },
      { "coverage/coverage-final.json": JSON.stringify({ "src/a.ts": file }) },
    );
    assert.deepEqual(hits(await read(), "src/a.ts"), { 2: 3, 4: 0 });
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
      '<report><package name=""><sourcefile name="a.ts"><line nr="x" ci="1"/></sourcefile></package></report>',
      '{ "a.ts": { "statementMap": {',
      '{ "total": { "lines": { "pct": 80 } } }',
      '{ "a.ts": { "statementMap": { "0": { "start": { "line": 1 } } }, "s": {} } }',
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
