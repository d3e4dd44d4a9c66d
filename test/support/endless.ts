// A test that never ends, and starts a process that is hard to end: in a group of its own, and deaf to SIGTERM.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { EDIT, shop, testOf } from "./cli";
import { scratchDirectory } from "./repository";
import { until } from "./until";

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // A container may have nothing that collects ended orphans.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export function endlessShop() {
  const file = join(scratchDirectory(), "pids");
  const stubborn = `process.on("SIGTERM", () => {}); setTimeout(() => {}, 120000);
    require("node:fs").writeFileSync(${JSON.stringify(file)}, JSON.stringify([process.ppid, process.pid]));`;
  const start = `process.getBuiltinModule("node:child_process")
    .spawn(process.execPath, ["-e", ${JSON.stringify(stubborn)}], { detached: true, stdio: "ignore" });`;
  const pids = (): number[] => JSON.parse(readFileSync(file, "utf8"));
  return {
    root: shop(EDIT, { "core/total.test.js": testOf("total", `total(1); ${start}`) }),
    started: () => until(() => assert.deepEqual(pids().map(isRunning), [true, true])),
    ended: () => until(() => assert.deepEqual(pids().map(isRunning), [false, false])),
  };
}
