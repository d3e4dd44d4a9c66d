// Packages the extension, prints the report of a demo monorepo, and opens the demo in VS Code if there is one.
import { mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EDITED_PRICE, makeDemo, PRICE } from "./demo.mjs";
import { findOnPath, node, root } from "./support.mjs";

if (!findOnPath("git")) {
  console.error("The demo is a git repository, and git is not on PATH. Install git, or run `npm run package`.");
  process.exit(1);
}
node(["scripts/package.mjs"]);

const demo = join(realpathSync(mkdtempSync(join(tmpdir(), "blast-radius-demo-"))), "shop");
makeDemo(demo);
writeFileSync(join(demo, PRICE), EDITED_PRICE);
console.log(`Made a demo with an uncommitted edit in ${demo}\n`);
node([join(root, "dist/cli.js"), "impact"], { cwd: demo });

const vsix = join(root, "blast-radius.vsix");
const editor = findOnPath("code", "code-insiders", "codium");
const { default: spawn } = await import("cross-spawn");
// A development window loads the extension without installing it into the user's profile.
const args = ["--new-window", `--extensionDevelopmentPath=${root}`, demo, join(demo, PRICE)];
if (editor && spawn.sync(editor, args, { stdio: "inherit" }).status === 0) {
  console.log(`\nOpened the demo in VS Code. To keep the extension: code --install-extension "${vsix}"`);
} else {
  console.log(`\n${editor ? `${editor} did not start` : "No VS Code is on PATH"}. The extension is at ${vsix}`);
  console.log(`Install it with "Extensions: Install from VSIX...", then open ${demo}`);
}
