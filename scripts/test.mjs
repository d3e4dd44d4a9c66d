// Builds, then runs the tests that need only Node and git. Arguments go to mocha: files, or --grep.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const run = (...args) => spawnSync(process.execPath, args, { cwd: root, stdio: "inherit" }).status ?? 1;

const given = process.argv.slice(2);
const files = given.some((argument) => argument.startsWith("test/"))
  ? []
  : ["test/{unit,cases,protocol,cli}/**/*.test.ts"];
process.exit(run("scripts/build.mjs") || run("node_modules/mocha/bin/mocha.js", ...files, ...given));
