#!/usr/bin/env node
// Starts the command line. Compiling it is a fifth of a short run, so the compiled code is kept in the cache.
import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { cacheDirectory } from "../base/cache-directory";
import { CacheFile } from "../base/cache-file";
import type * as Main from "./main";

const KEPT_INSTALLATIONS = 8;
/** Once a flag has changed, Node compiles its own modules from source, so these are loaded before. */
const NODE_MODULES = ["child_process", "fs/promises", "timers/promises", "worker_threads", "zlib"];

const bundle = join(__dirname, "commands.js");
const load = createRequire(bundle);

/** In a short run the optimising compiler costs a quarter of all CPU time, and much of it is never repaid. */
function tuneForShortRun(): void {
  for (const name of NODE_MODULES) load(`node:${name}`);
  setFlagsFromString("--no-turbo-inlining");
  // Most of what a run allocates stays in use, so collecting early finds little.
  setFlagsFromString("--semi-space-growth-factor=16");
  setFlagsFromString("--heap-growing-percent=400");
  // Later versions have a cheaper compiler for code that is only warm, and lack this flag.
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=400000");
}

async function launch(): Promise<void> {
  const mayServe = process.argv.includes("lsp") || process.argv.includes("mcp");
  if (!mayServe) tuneForShortRun();
  // Named after this very copy of the bundle, so code from a cache that another machine filled is never run.
  const { ino, ctimeMs, size } = statSync(bundle);
  const cache = new CacheFile("code", [bundle, ino, ctimeMs, size, process.version, process.arch], KEPT_INSTALLATIONS);
  const cachedData = mayServe ? undefined : cache.read();
  // A machine's first run may be its only one, as in CI.
  const isWorthKeeping = !mayServe && existsSync(cacheDirectory());

  const source = `(function (module, require, __dirname, __filename) {${readFileSync(bundle, "utf8")}\n})`;
  const script = new Script(source, { filename: bundle, cachedData });
  const main = { exports: {} as typeof Main };
  (script.runInThisContext() as (...scope: unknown[]) => void)(main, load, __dirname, bundle);
  const hasAnswered = await main.exports.run();
  if (hasAnswered && isWorthKeeping && (!cachedData || script.cachedDataRejected))
    cache.write(script.createCachedData());
}

void launch();
