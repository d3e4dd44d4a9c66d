// The built command line, and a small monorepo to ask it about.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { type Files, repositoryWith } from "./repository";

export const CLI = join(__dirname, "../../dist/cli.js");

/** Asynchronous, so that a mock server in the test's own process can answer. */
export function cli(cwd: string, args: string[], { input = "", env = {} } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}).end(input);
  return new Promise<typeof output & { status: number | null }>((resolve) =>
    child.on("close", (status) => resolve({ status, ...output })),
  );
}

export async function cliJson(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = await cli(cwd, [...args, "--format", "json"]);
  if (status !== 0) throw new Error(`exit ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

export const testOf = (name: string, body = `${name}(1);`) =>
  `import test from "node:test";\nimport { ${name} } from "./${name}.js";\ntest("${name}", () => { ${body} });\n`;

/** `total` is called by `receipt`, which has a test, and by `invoice`, which has none. `tax` stands apart. */
export const SHOP = {
  "package.json": '{ "workspaces": ["*"], "scripts": { "test": "node --test" } }',
  "core/package.json": '{ "name": "core", "type": "module" }',
  "core/total.js": "export function total(price) {\n  return price;\n}\n",
  "core/total.test.js": testOf("total"),
  "core/tax.js": "export function tax(price) {\n  return price / 5;\n}\n",
  "core/tax.test.js": testOf("tax"),
  "app/package.json": '{ "name": "app", "type": "module", "dependencies": { "core": "*" } }',
  "app/receipt.js":
    'import { total } from "../core/total.js";\nexport function receipt(price) {\n  return total(price);\n}\n',
  "app/receipt.test.js": testOf("receipt"),
  "app/invoice.js":
    'import { total } from "../core/total.js";\nexport function invoice(price) {\n  return total(price);\n}\n',
  "site/package.json": '{ "name": "site" }',
};

export const EDIT = { "core/total.js": "export function total(price) {\n  return price + 1;\n}\n" };
export const TESTS_OF_EDIT = ["app/receipt.test.js", "core/total.test.js"];
export const ALL_TESTS = ["app/receipt.test.js", "core/tax.test.js", "core/total.test.js"];

export const shop = (edit: Files = EDIT, base: Files = {}) => repositoryWith({ ...SHOP, ...base }, edit);

export const linesOf = (text: string) => text.split("\n").filter(Boolean).sort();
