import assert from "node:assert/strict";
import { Pace } from "../../server/src/indexing/pace";

/** How many workers a job of this many seconds on one thread starts. */
function workersFor(seconds: number, cores: number) {
  const pace = new Pace(cores);
  let workers = 0;
  for (let time = 0, done = 0; done < seconds * 1000; time += 50, done += 50 * (workers + 1))
    if (pace.wantsWorker(time, done, seconds * 1000)) workers++;
  return workers;
}

describe("parsing threads", () => {
  it("start only for work that repays them", () => {
    assert.deepEqual([workersFor(1, 8), workersFor(3, 8), workersFor(5, 2), workersFor(20, 2)], [0, 1, 0, 1]);
  });

  it("leave the main thread a core, and are three at most", () => {
    assert.deepEqual([workersFor(600, 1), workersFor(600, 3), workersFor(600, 64)], [0, 2, 3]);
  });
});
