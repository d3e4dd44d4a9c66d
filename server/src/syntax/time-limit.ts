// Only V8 can end work that never checks the time: a grammar's scanner, or a pattern that backtracks.
import { type Context, createContext, Script } from "node:vm";

export class ParseTimeout extends Error {}

let runner: { script: Script; scope: Context } | undefined;

/** `work` may be ended at any point, and its `finally` blocks do not run. Each call costs a tenth of a millisecond. */
export function withinTime<T>(milliseconds: number, work: () => T): T {
  const { script, scope } = (runner ??= { script: new Script("work()"), scope: createContext({}) });
  scope.work = work;
  try {
    return script.runInContext(scope, { timeout: milliseconds }) as T;
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? new ParseTimeout() : error;
  } finally {
    scope.work = undefined;
  }
}
