// Runs before npm packs the project or installs it from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { node, root } from "./support.mjs";

node(["scripts/build.mjs"]);

// For `npm install --global git+…`, npm runs a second npm in a temporary clone. That one inherits --global and links
// the clone where the package belongs, so the package would vanish with the clone. Put the empty directory back.
const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isSecondNpm } = process.env;
if (prefix && !isSecondNpm && basename(root).startsWith("git-clone")) {
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/blast-radius");
  if (existsSync(installed) && realpathSync(installed) === realpathSync(root)) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
