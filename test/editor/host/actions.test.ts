import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { EDITED_PRICE, PRICE } from "../../../scripts/demo.mjs";
import { until } from "../../support/until";
import {
  diagnostics,
  editPrice,
  expectDiagnostics,
  expectRows,
  internals,
  open,
  ourDiagnostics,
  REFUND,
  reset,
  row,
  run,
  SHOP,
  type,
  uriOf,
  WARNINGS,
} from "./editor";

async function applyFix(title: RegExp) {
  await open(REFUND);
  const [{ range }] = ourDiagnostics(uriOf(REFUND));
  const actions = await run<vscode.CodeAction[]>("vscode.executeCodeActionProvider", uriOf(REFUND), range, "quickfix");
  const { edit, command } =
    actions.find((action) => title.test(action.title)) ?? assert.fail(actions.map((a) => a.title).join());
  if (edit) assert.ok(await vscode.workspace.applyEdit(edit));
  if (command) await run(command.command, ...command.arguments!);
}

const expectActive = (file: string) =>
  until(() => assert.equal(vscode.window.activeTextEditor?.document.uri.fsPath, uriOf(file).fsPath));

describe("actions", () => {
  beforeEach(editPrice);
  afterEach(reset);

  it("opens the nearest test", async () => {
    await applyFix(/^Open the nearest test/);
    await expectActive("packages/billing/test/invoice.test.js");
  });

  it("starts a test that is no protection until it calls the function", async () => {
    const stub = "packages/billing/test/refund.test.js";
    await applyFix(/^Start a test for refundNotice/);
    await expectActive(stub);
    const text = vscode.window.activeTextEditor!.document.getText();
    assert.match(text, /from "node:test"[^]*describe\("refundNotice"/);
    await (await internals()).server.request("blastRadius/report", { uri: uriOf(".").toString() });
    assert.deepEqual(diagnostics(), WARNINGS);

    await type(stub, `${text}import { refundNotice } from "../src/refund.js";\nit("works", () => refundNotice({}));\n`);
    await expectDiagnostics([]);
  });

  it("declares an entry point", async () => {
    await applyFix(/^Declare refund\.js an entry point/);
    await expectDiagnostics(WARNINGS.map((warning) => warning.replace("Warning", "Hint")));
    await expectActive(".blast-radius.toml");
  });

  it("silences a call, also for the command line", async () => {
    await applyFix(/^Silence/);
    await expectDiagnostics([]);
    await vscode.workspace.saveAll();
    const [{ command, args, env }] = (await internals()).agents.mcpServers();
    const options = { cwd: SHOP, env: { ...process.env, ...(env as object) }, encoding: "utf8" } as const;
    const sarif = JSON.parse(execFileSync(command, [args[0], "--format", "sarif"], options));
    assert.deepEqual(sarif.runs[0].results, []);
  });

  it("dismisses a missing file for this change only", async () => {
    await run("blastRadius.dismissMissing", await row("Usually change too", "prices.md"));
    await expectRows(["Usually change too"], ["1 dismissed"]);
    await run("blastRadius.copyMarkdown");
    assert.doesNotMatch(await vscode.env.clipboard.readText(), /prices\.md/);
    await run("blastRadius.restoreMissing");
    await run("blastRadius.dismissMissing", await row("Usually change too", "prices.md"));
    await type(PRICE, EDITED_PRICE.replace("100", "1e2"));
    await expectRows(["Usually change too"], ["1 dismissed"]);
    await reset();
    await editPrice();
    await row("Usually change too", "prices.md");
  });

  it("copies the report as Markdown", async () => {
    await run("blastRadius.copyMarkdown");
    assert.match(await vscode.env.clipboard.readText(), /^## [^]*`refundNotice`/);
  });

  it("runs the impacted tests, and shows the outcome until the next edit", async () => {
    await run("blastRadius.runTests");
    assert.equal((await row("Passed"))!.row.detail, "3 passed, not a full run");
    await type(PRICE, EDITED_PRICE.replace("toFixed(2)", "toFixed(3)"));
    await row("Last run is stale");
    await run("blastRadius.runTests");
    await row("Failed");
  });

  it("gives agents a tool that sees the unsaved edit", async () => {
    const ask = async (input: object) => {
      const { content } = await vscode.lm.invokeTool("blastRadius_impact", { input, toolInvocationToken: undefined });
      return (content[0] as vscode.LanguageModelTextPart).value;
    };
    assert.match(await ask({}), /formatPrice[^]*refundNotice/);
    assert.doesNotMatch(await ask({ function: "addTax" }), /refundNotice/);
    await assert.rejects(ask({ function: "nothing" }), /names no single function/);
  });

  it("offers the MCP server for the repository", async () => {
    const [{ args, cwd }, ...others] = (await internals()).agents.mcpServers();
    assert.deepEqual([args[1], cwd!.fsPath, others], ["mcp", SHOP, []]);
    assert.ok(existsSync(args[0]) && args[0].endsWith(join("dist", "cli.js")));
  });
});
