import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { EDITED_PRICE, makeDemo, PRICE } from "../../../scripts/demo.mjs";
import { scratchDirectory, write } from "../../support/repository";
import { until } from "../../support/until";
import { type CodeServer, startCodeServer } from "../support/code-server";
import { expectText, VSIX, Workbench } from "../support/workbench";

const BESIDE_THE_CODE = /^\w+\.js\nBlast Radius report\nBlast Radius graph$/;

// One window, used from the first test to the last.
describe("the report and the fixes, on screen", () => {
  const root = join(scratchDirectory(), "shop");
  let server: CodeServer;
  let bench: Workbench;

  before(async () => {
    makeDemo(root);
    write(root, { [PRICE]: EDITED_PRICE });
    server = await startCodeServer({ vsix: VSIX });
    bench = await Workbench.open(server, root);
    await bench.showView();
  });
  afterEach(async function () {
    await bench?.photograph(this.currentTest!.title);
    await bench?.page.keyboard.press("Escape");
  });
  after(() => server?.stop());

  it("shows the entry point that it declares, and undo takes it back", async () => {
    await bench.row("refundNotice").click();
    await bench.page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
    await bench.goTo(4, 20);
    await bench.page.keyboard.press("Control+.");
    await bench.chooseFix("Declare refund.js an entry point");
    await expectText(bench.tabs, /^\.blast-radius\.toml$/);
    await expectText(bench.status, /0 unprotected/);
    await bench.photograph("declared");
    await bench.page.keyboard.press("Control+z");
    await expectText(bench.status, /1 unprotected/);
    await until(() => assert.ok(!existsSync(join(root, ".blast-radius.toml"))));
  });

  it("opens a link of the report beside it", async () => {
    await bench.row("formatPrice").click();
    await bench.expectCursor(1, 1);
    await bench.command("Blast Radius: Show blast radius");
    await bench.node("refundNotice").waitFor();
    await bench.report
      .locator(".detected-link", { hasText: "refund.js" })
      .first()
      .click({ modifiers: ["Control"] });
    await expectText(bench.tabs, /^refund\.js\nBlast Radius report\nBlast Radius graph$/);
    await bench.expectCursor(4, 1);
  });

  it("copies the function whose report is shown", async () => {
    await bench.command("Blast Radius: Copy report as Markdown");
    await expectText(bench.page.locator(".statusbar"), /Copied the blast radius of formatPrice/);
    assert.match(
      await bench.page.evaluate("navigator.clipboard.readText()"),
      /^## Blast radius: a change to formatPrice/,
    );
  });

  it("brings the report and the graph back after a reload", async () => {
    await Promise.all([bench.page.waitForEvent("load"), bench.command("Developer: Reload Window")]);
    await bench.node("refundNotice").waitFor();
    await expectText(bench.report.locator(".view-line"), /# Blast radius of formatPrice/);
    await expectText(bench.tabs, BESIDE_THE_CODE);
    await bench.page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
  });

  it("lists and draws broken calls", async () => {
    write(root, { [PRICE]: EDITED_PRICE.replace("formatPrice", "showPrice") });
    await bench.row("Broken calls").waitFor();
    await bench.command("Blast Radius: Show blast radius of the whole change");
    await bench.node("✗ refundNotice").waitFor();
    await expectText(bench.graph.locator(".heading"), /^Broken calls · \d+\nChanged · 2/);
  });

  it("has a page with no picture or link that leads nowhere", async () => {
    await bench.command("View: Close All Editors");
    await bench.command("Extensions: Show Installed Extensions");
    await bench.sidebar.locator(".extension-list-item", { hasText: "Blast Radius" }).first().click();
    const page = bench.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
    await page.getByText("What you get").waitFor();
    const dead = await page
      .locator("img, a")
      .evaluateAll((elements) =>
        elements
          .filter((each) => !/^(https:|#)/.test(each.getAttribute("src") ?? each.getAttribute("href") ?? ""))
          .map((each) => each.outerHTML),
      );
    assert.deepEqual(dead, []);
  });
});
