// What users stored with the first release still opens whole. Never write these fixtures again with a later build.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../../server/src/base/paths";
import { readConfiguration } from "../../server/src/configuration/configuration";
import { formatReport } from "../../server/src/report/formats";
import { cli, cliJson, EDIT, shop } from "../support/cli";
import { write } from "../support/repository";
import { viewOf } from "../support/view";

const stored = (name: string) => readFileSync(join(__dirname, "fixtures/stored", name), "utf8");

/** The repository that the fixtures were written for. */
function storedShop() {
  const root = shop(EDIT, { ".blast-radius.toml": stored("blast-radius.toml"), ".gitignore": "out/" });
  const failure = (name: string) => `<testcase name="${name}" file="core/${name}.test.js"><failure/></testcase>`;
  write(root, {
    "out/junit.xml": `<testsuite>${failure("tax")}${failure("total")}</testsuite>`,
    "out/lcov.info": "SF:app/invoice.js\nDA:3,1\nend_of_record\n",
  });
  return root;
}

/** Today's value, without the fields that were added since. */
function withFieldsOf(old, current) {
  if (typeof old !== "object" || old === null || typeof current !== "object" || current === null) return current;
  if (Array.isArray(current)) return current.map((item, index) => withFieldsOf(old[index], item));
  return Object.fromEntries(Object.keys(old).map((key) => [key, withFieldsOf(old[key], current[key])]));
}

/** A reviver. The order of the tests to run is no part of a format: it was by path, and is now nearest first. */
function testsByPath(key: string, value) {
  if ((key !== "files" && key !== "argv") || !Array.isArray(value)) return value;
  const pathOf = (item): string => item.file ?? item;
  const isTest = (item) => pathOf(item).endsWith(".test.js");
  return [
    ...value.filter((item) => !isTest(item)),
    ...value.filter(isTest).sort((a, b) => compareText(pathOf(a), pathOf(b))),
  ];
}

/** The fingerprint covers the base commit, which is new in each run. */
function assertSaysTheSame(oldText: string, current) {
  const { fingerprint, time, ...old } = JSON.parse(oldText, testsByPath);
  assert.deepEqual(withFieldsOf(old, JSON.parse(JSON.stringify(current), testsByPath)), old);
  assert.deepEqual([current.fingerprint.length, current.time?.length], [fingerprint.length, time?.length]);
}

describe("a file of the first release", () => {
  it("is read with every key: .blast-radius.toml", () => {
    const read = readConfiguration(viewOf({ ".blast-radius.toml": stored("blast-radius.toml") }));
    assert.deepEqual(read.problems, []);
    assert.ok(read.inert("notes/a.js") && read.entryPoints("bin/a.js") && read.tests("checks/a.js"));
    assert.ok(read.exclude("gen/a.js") && !read.exclude("gen/keep.js"));
    assert.ok(read.critical("core/total.js") && read.flaky("app/receipt.test.js"));
    assert.deepEqual(read.coverage, ["out/lcov.info"]);
    assert.deepEqual(read.seams, [{ provider: "core/tax.js", consumers: ["app/invoice.js:invoice"] }]);
  });

  it("says what today's does, and can be shown: the Report", async () => {
    assertSaysTheSame(stored("report.json"), await cliJson(storedShop(), "impact"));
    assert.match(formatReport("markdown", JSON.parse(stored("report.json")), []), /app\/receipt\.test\.js/);
  });

  it("says what today's does: the result of a run", async () => {
    const root = storedShop();
    await cli(root, ["run", "--output", "out/result.json"]);
    assertSaysTheSame(stored("run-result.json"), JSON.parse(readFileSync(join(root, "out/result.json"), "utf8")));
  });

  it("is kept and added to: the audit ledger", async () => {
    const root = storedShop();
    const old = stored("ledger.jsonl");
    write(root, { "out/ledger.jsonl": old });
    await cli(root, ["audit", "--junit", "out/junit.xml", "--ledger", "out/ledger.jsonl"]);
    const ledger = readFileSync(join(root, "out/ledger.jsonl"), "utf8");
    assert.ok(ledger.startsWith(old));
    assertSaysTheSame(old, JSON.parse(ledger.slice(old.length)));
  });
});
