// Packages the extension, then tests it in a real VS Code. See "Real-editor tests" in docs/editor.md.
import { node } from "./support.mjs";

node(["scripts/package.mjs"]);
node(["--require", "tsx/cjs", "test/editor/run.ts", ...process.argv.slice(2)]);
