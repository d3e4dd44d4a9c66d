// Runs the real-editor suites and adds up their counts. Arguments: "host" or "screen" for one part, then a pattern.
import { buildSync } from "esbuild";
import { EventEmitter, once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { makeDemo } from "../../scripts/demo.mjs";
import { SCRATCH } from "../support/environment";
import { write } from "../support/repository";
import { QUIET_SETTINGS, startCodeServer } from "./support/code-server";
import { type Counts, runMocha } from "./support/mocha";

const ROOT = resolve(__dirname, "../..");
const LONGEST_RUN = 10 * 60_000;
const [part, pattern = ""] = process.argv.slice(2);

async function inExtensionHost(): Promise<Counts> {
  const suite = join(ROOT, ".vscode-test/suite.js");
  const entryPoints = [join(__dirname, "host/index.ts")];
  buildSync({ entryPoints, outfile: suite, bundle: true, platform: "node", external: ["vscode"], logLevel: "error" });

  // A workspace file, since adding a folder to a plain window restarts the extension host.
  const workspace = join(SCRATCH, "host/tests.code-workspace");
  mkdirSync(join(SCRATCH, "host/shop"), { recursive: true });
  makeDemo(join(SCRATCH, "host/shop"));
  write(SCRATCH, {
    "host/tests.code-workspace": JSON.stringify({ folders: [{ path: "shop" }], settings: QUIET_SETTINGS }),
  });
  const results = join(SCRATCH, "results.json");
  Object.assign(process.env, { EDITOR_TEST_RESULTS: results, EDITOR_TEST_PATTERN: pattern });

  if (process.env.CODE_SERVER) {
    const server = await startCodeServer();
    const page = await server.newPage();
    const host = new EventEmitter();
    const ended = once(host, "exit", { signal: AbortSignal.timeout(LONGEST_RUN) });
    await page.exposeFunction("codeAutomationLog", () => {});
    await page.exposeFunction("codeAutomationExit", () => host.emit("exit"));
    await server.visit(page, workspace, [
      ["extensionDevelopmentPath", server.remote(ROOT)],
      ["extensionTestsPath", server.remote(suite)],
    ]);
    await ended.finally(() => server.stop());
  } else {
    const { runTests } = await import("@vscode/test-electron");
    const launchArgs = [workspace, "--disable-extensions", "--user-data-dir", join(SCRATCH, "user")];
    await runTests({ extensionDevelopmentPath: ROOT, extensionTestsPath: suite, launchArgs });
  }
  const { lines, ...counts } = JSON.parse(readFileSync(results, "utf8"));
  console.log(lines.join("\n"));
  return counts;
}

async function onScreen(): Promise<Counts> {
  if (!process.env.CODE_SERVER) {
    console.log("The on-screen tests were not run: they need CODE_SERVER.");
    return { passed: 0, failed: 0 };
  }
  const folder = join(__dirname, "screen");
  const load = () =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".test.ts"))
      .sort()
      .forEach((name) => require(join(folder, name)));
  return runMocha(load, pattern, console.log);
}

async function main() {
  const total = { passed: 0, failed: 0 };
  for (const [name, run] of Object.entries({ host: inExtensionHost, screen: onScreen })) {
    if (part && part !== name) continue;
    const counts = await run().catch((error) => (console.error(error), { passed: 0, failed: 1 }));
    total.passed += counts.passed;
    total.failed += counts.failed;
  }
  console.log(`${total.passed} passed, ${total.failed} failed`);
  process.exit(total.failed > 0 || total.passed === 0 ? 1 : 0);
}

void main();
