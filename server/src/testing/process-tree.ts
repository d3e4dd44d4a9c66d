// Ends a process with all that it started: runners start workers, and tests start servers.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { attempt } from "../base/cache-file";
import { closureOf } from "../base/collections";

export class ProcessTree {
  /** Remembered, since a process whose parent has ended can no longer be told from a stranger. */
  private members: number[];

  constructor(
    private readonly root: number,
    private readonly leadsGroup: boolean,
  ) {
    this.members = [root];
  }

  /** Synchronous, so that it works while we exit. Windows has no signals, and always ends the tree by force. */
  signal(signal: NodeJS.Signals): void {
    if (process.platform === "win32") {
      // Only once: Windows soon gives an ended process's number to another.
      for (const pid of this.members.splice(0))
        spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
      return;
    }
    const processes = listProcesses();
    const childrenOf = (pid: number): number[] =>
      processes.filter(({ parent }) => parent === pid).map((child) => child.pid);
    this.members = [...closureOf(this.members, childrenOf)];
    // Each gets the signal once: many a runner takes a second as the order to skip its clean-up.
    const isInGroup = (pid: number): boolean => processes.some((each) => each.pid === pid && each.group === this.root);
    const targets = this.leadsGroup ? [-this.root, ...this.members.filter((pid) => !isInGroup(pid))] : this.members;
    // Any of them may have just ended by itself.
    for (const target of targets) attempt(() => process.kill(target, signal));
  }
}

function listProcesses(): { pid: number; parent: number; group: number }[] {
  // A slim container has no `ps`. In /proc, "12 (any name) S 7 12 …" is process 12, with parent 7 and group 12.
  const lines =
    process.platform === "linux"
      ? (attempt(() => readdirSync("/proc")) ?? [])
          .filter((name) => /^\d+$/.test(name))
          .flatMap((pid) => attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8").replace(/\(.*\) \S/s, "")) ?? [])
      : (spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], { encoding: "utf8" }).stdout ?? "").split(
          "\n",
        );
  return lines.flatMap((line) => {
    const [pid, parent = 0, group = 0] = line.trim().split(/\s+/).map(Number);
    return pid ? [{ pid, parent, group }] : [];
  });
}
