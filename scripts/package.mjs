// Builds, then writes blast-radius.vsix: one file for every platform.
import { statSync } from "node:fs";
import { join } from "node:path";
import { node, root } from "./support.mjs";

node(["scripts/build.mjs"]);
const flags = ["--no-dependencies", "--allow-missing-repository", "--no-rewrite-relative-links"];
node(["node_modules/@vscode/vsce/vsce", "package", ...flags, "--out", "blast-radius.vsix"], {
  stdio: ["ignore", "ignore", "inherit"],
});
const vsix = join(root, "blast-radius.vsix");
console.log(`Packaged ${vsix} (${(statSync(vsix).size / 1e6).toFixed(1)} MB)`);
