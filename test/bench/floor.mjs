// The least that any tool on this parser must spend: it parses the files listed on stdin, and drops each tree.
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { Language, Parser } from "web-tree-sitter";

// prettier-ignore
const EXTENSIONS = {
  typescript: ".ts .mts .cts", tsx: ".tsx", javascript: ".js .jsx .mjs .cjs", python: ".py", go: ".go", rust: ".rs", java: ".java",
  kotlin: ".kt .kts", cpp: ".c .h .cc .cpp .cxx .hpp", c_sharp: ".cs", elixir: ".ex .exs",
};
const MAX_LENGTH = 2 << 20;
const MINIFIED_LINE_LENGTH = 500;

await Parser.init();
const paths = readFileSync(0, "utf8").split("\0");
let count = 0;
for (const [grammar, extensions] of Object.entries(EXTENSIONS)) {
  const own = paths.filter((path) => extensions.split(" ").includes(extname(path)));
  if (own.length === 0) continue;
  const wasm = fileURLToPath(new URL(`../../dist/tree-sitter-${grammar}.wasm`, import.meta.url));
  const parser = new Parser().setLanguage(await Language.load(wasm));
  for (const text of own.map((path) => readFileSync(path, "utf8"))) {
    if (text.length > MAX_LENGTH || text.length > MINIFIED_LINE_LENGTH * text.split("\n").length) continue;
    parser.parse(text).delete();
    count++;
  }
}
console.log(count);
