import assert from "node:assert/strict";
import { setImmediate as settled } from "node:timers/promises";
import { Scheduler } from "../../server/src/lsp/scheduler";
import { until } from "../support/until";

describe("the analysis scheduler", () => {
  const NEVER = 1e8;
  let runs: { resolve(result: string): void; reject(error: Error): void }[];
  let published: unknown[];
  let scheduler: Scheduler<string>;

  beforeEach(() => {
    [runs, published] = [[], []];
    scheduler = new Scheduler({
      compute: () => new Promise((resolve, reject) => runs.push({ resolve, reject })),
      publish: (result) => published.push(result),
      fail: (error) => published.push(error),
    });
  });
  afterEach(() => scheduler.stop());

  it("joins a burst of changes, and drops a result that a later change overtook", async () => {
    for (let n = 0; n < 5; n++) scheduler.invalidate(0);
    await until(() => assert.equal(runs.length, 1));
    scheduler.invalidate(0);
    runs[0].resolve("stale");
    await until(() => runs[1].resolve("fresh"));
    await settled();
    assert.deepEqual([published, runs.length], [["fresh"], 2]);
  });

  it("answers without the pause, from a run that began after the last change", async () => {
    scheduler.invalidate(NEVER);
    const first = scheduler.ask((result) => [result, ...published]);
    scheduler.invalidate(NEVER);
    const second = scheduler.ask((result) => result);
    runs[0].resolve("one");
    assert.deepEqual(await first, ["one", "one"]);
    await until(() => runs[1].resolve("two"));
    assert.deepEqual([await second, await scheduler.ask((result) => result), runs.length], ["two", "two", 2]);
  });

  it("passes a failure on, and tries again when asked", async () => {
    scheduler.invalidate(NEVER);
    const failing = scheduler.ask((result) => result);
    runs[0].reject(new Error("no git"));
    await assert.rejects(failing, /no git/);
    const next = scheduler.ask((result) => result);
    await until(() => runs[1].resolve("mended"));
    assert.equal(await next, "mended");
  });
});
