// Builds, then writes blast-radius.vsix: one file for every platform.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { node, root } from "./support.mjs";

const PAGE = "dist/extension-page.md";
const read = (path) => readFileSync(join(root, path), "utf8");

/**
 * An extension's page shows only pictures and links with a web address, which vsce makes from the manifest's
 * `repository`. Without one they are left out, and the page points to the walkthrough, which has the same pictures.
 */
function withoutRelativeAddresses(readme) {
  const pointer = "For pictures, run **Welcome: Open Walkthrough** and choose **Get started with Blast Radius**.\n\n";
  let pictures = 0;
  return readme
    .replace(/^!\[.*\]\((?!https:).*\)\n\n/gm, () => (pictures++ === 0 ? pointer : ""))
    .replace(/\[([^\]]*)\]\((?!https?:|#)([^)]*)\)/g, (_, text, path) =>
      text === path ? text : `${text} (\`${path}\`)`,
    );
}

node(["scripts/build.mjs"]);
const { repository } = JSON.parse(read("package.json"));
writeFileSync(join(root, PAGE), repository ? read("README.md") : withoutRelativeAddresses(read("README.md")));
const flags = ["--no-dependencies", "--allow-missing-repository", "--readme-path", PAGE];
node(["node_modules/@vscode/vsce/vsce", "package", ...flags, "--out", "blast-radius.vsix"], {
  stdio: ["ignore", "ignore", "inherit"],
});
const vsix = join(root, "blast-radius.vsix");
console.log(`Packaged ${vsix} (${(statSync(vsix).size / 1e6).toFixed(1)} MB)`);
