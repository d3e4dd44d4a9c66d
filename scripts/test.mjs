// Builds, then runs the tests that need only Node and git. Arguments go to mocha: files, or --grep.
import { node } from "./support.mjs";

const given = process.argv.slice(2);
const files = given.some((argument) => argument.startsWith("test/"))
  ? []
  : ["test/{unit,cases,protocol,cli}/**/*.test.ts"];
node(["scripts/build.mjs"]);
node(["node_modules/mocha/bin/mocha.js", ...files, ...given]);
