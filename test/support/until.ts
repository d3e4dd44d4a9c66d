import { setTimeout as sleep } from "node:timers/promises";

/** Repeats a check until it stops throwing. The limit only ends a test that has failed; it measures nothing. */
export async function until<T>(check: () => T | Promise<T>, limit = 45_000): Promise<T> {
  for (const end = Date.now() + limit; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}
