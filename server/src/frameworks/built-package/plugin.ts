// Code that gets at the package through its build: `esbuild.build(…)`, `execSync("npm pack")`, `spawn("dist/cli.js")`.
import type { TypeScriptPlugin } from "../../languages/typescript/plugin";

const IMPORTS_TOOL =
  /["'](?:(esbuild|rollup|rolldown|webpack|vite)|(?:node:)?child_process|execa|tinyexec|zx|cross-spawn)["']/g;
const NAMES_BUILD = /\b(npm|yarn|pnpm|bun)\b.{0,20}\b(pack|build)\b|["'`/](dist|build|bin)(\/|["'`],)/;
const BUNDLES = /^(build|buildSync|rollup|rolldown|webpack)$/;
const STARTS_PROGRAM = /^((exec|execFile|spawn)(Sync|Async)?|fork|execa\w*|x|\$)$/;

export const plugin: TypeScriptPlugin = (w) => {
  const tools = [...w.source.matchAll(IMPORTS_TOOL)];
  const hasBundler = tools.some(([, bundler]) => bundler);
  const startsBuild = tools.some(([, bundler]) => !bundler) && NAMES_BUILD.test(w.source);
  if (!hasBundler && !startsBuild) return undefined;
  return {
    call(_, callee) {
      const name = (callee.get("property") ?? callee).text;
      if (hasBundler && BUNDLES.test(name)) (w.notes.usesBuild ??= []).push([w.owner.index, "bundles"]);
      if (startsBuild && STARTS_PROGRAM.test(name)) (w.notes.usesBuild ??= []).push([w.owner.index, "runs"]);
      return undefined;
    },
  };
};
