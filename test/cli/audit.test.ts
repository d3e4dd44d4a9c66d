import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cli, cliJson, EDIT, shop, testOf } from "../support/cli";
import { commit, scratchDirectory, write } from "../support/repository";

/** The JUnit XML of a real, full run. */
function fullRun(root) {
  const report = join(scratchDirectory(), "junit.xml");
  spawnSync(process.execPath, ["--test", "--test-reporter=junit", `--test-reporter-destination=${report}`], {
    cwd: root,
  });
  return report;
}

describe("blast-radius audit", () => {
  const checksTotal = { "core/total.test.js": testOf("total", "if (total(1) !== 1) throw new Error();") };

  it("passes when every failing file was selected", async () => {
    const root = shop(EDIT, checksTotal);
    const { caught, escaped } = await cliJson(root, "audit", "--junit", fullRun(root));
    assert.deepEqual([caught, escaped], [["core/total.test.js"], []]);
  });

  it("exits 1 on a failing file that was left out, and appends to the ledger", async () => {
    const root = shop(EDIT, { "core/tax.test.js": testOf("tax", "throw new Error();") });
    const ledger = join(scratchDirectory(), "ledger.jsonl");
    const args = ["audit", "--junit", fullRun(root), "--ledger", ledger];
    await cli(root, args);
    const { status, stdout } = await cli(root, args);
    assert.equal(status, 1);
    assert.match(stdout, /left out 1\.\n {2}core\/tax.test.js/);
    const records = readFileSync(ledger, "utf8").trim().split("\n");
    assert.deepEqual(
      records.map((line) => JSON.parse(line).escaped),
      [["core/tax.test.js"], ["core/tax.test.js"]],
    );
  });

  it("gives no verdict on an empty report, or on a failure that it cannot place", async () => {
    const [root, folder] = [shop(), scratchDirectory()];
    write(folder, {
      "empty.xml": "<testsuites/>",
      "odd.xml": '<testsuite><testcase name="unheard"><error/></testcase></testsuite>',
    });
    for (const name of ["empty.xml", "odd.xml"])
      assert.equal((await cli(root, ["audit", "--junit", join(folder, name)])).status, 2);
  });

  it("replays commits with their edits to tests withheld", async () => {
    const root = shop({});
    commit(
      root,
      { ...EDIT, ...checksTotal, "core/tax.test.js": testOf("tax", "tax(2);") },
      "Change total, and an unrelated test",
    );
    commit(root, { "core/tax.test.js": testOf("tax", "tax(3);") }, "Change only a test");
    commit(root, { Makefile: "" }, "Fall back");
    const replay = await cliJson(root, "audit", "--replay", "9");
    assert.deepEqual(
      replay.commits.map(({ fallback, selected, missed }) => [fallback, selected, missed]),
      [
        ["full-run", 3, []],
        ["targeted", 0, []],
        ["targeted", 2, ["core/tax.test.js"]],
      ],
    );
    assert.deepEqual([replay.recall, replay.mean_selection, replay.fallback_rate], [1 / 2, 1 / 3, 1 / 3]);
    assert.match(
      (await cli(root, ["audit", "--replay", "3"])).stdout,
      /Recall: 1 of 2 .*\nMean selection: 33.3%.*\nFallback rate: 1 of 3/,
    );
  });
});
