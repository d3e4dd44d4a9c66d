// What a user does and sees in the workbench, as Playwright steps and locators.
import assert from "node:assert/strict";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { until } from "../../support/until";
import type { CodeServer } from "./code-server";

export const VSIX = join(__dirname, "../../../blast-radius.vsix");

export const expectText = (locator: Locator, pattern: RegExp) =>
  until(async () => assert.match((await locator.allTextContents()).join("\n").replaceAll("\u00a0", " "), pattern));

export class Workbench {
  static async open(server: CodeServer, folder: string, file?: string) {
    const page = await server.newPage();
    await server.visit(page, folder, file ? [["openFile", server.remote(join(folder, file))]] : []);
    const workbench = new Workbench(page);
    await workbench.viewIcon.waitFor();
    return workbench;
  }

  constructor(readonly page: Page) {}

  get viewIcon() {
    return this.page.locator('.activitybar li:has(a[aria-label^="Blast Radius"])');
  }

  get sidebar() {
    return this.page.locator(".part.sidebar");
  }

  get status() {
    return this.page.locator('.statusbar-item[id="blast-radius.blast-radius.blastRadius.status"]');
  }

  get lenses() {
    return this.page.locator(".codelens-decoration a");
  }

  get graph() {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  row(label: string) {
    return this.sidebar
      .locator('[role="treeitem"]:not(.monaco-tree-sticky-row)')
      .filter({ has: this.page.getByText(label, { exact: true }) })
      .first();
  }

  node(label: string) {
    return this.graph.locator("g.node", { hasText: label }).first();
  }

  async showView() {
    if ((await this.viewIcon.getAttribute("aria-selected")) !== "true") await this.viewIcon.click();
  }

  async pick(label: string) {
    await this.page
      .locator(".quick-input-list .monaco-list-row")
      .filter({ has: this.page.getByText(label, { exact: true }) })
      .first()
      .click({ timeout: 5000 });
  }

  /** The palette lists only what was there when it opened, so it is opened again until the command is. */
  command(title: string) {
    return until(async () => {
      await this.page.locator(".part.titlebar .command-center-center").click();
      await this.page.locator(".quick-input-box input").fill(`>${title}`);
      await this.pick(title).catch(async (error) => {
        await this.page.keyboard.press("Escape");
        throw error;
      });
    });
  }

  async chooseTheme(name: string) {
    await this.command("Preferences: Color Theme");
    await this.page.getByPlaceholder(/Select Color Theme/).fill(name);
    await this.pick(name);
  }

  /** In the first editor. */
  async goTo(line: number, column = 1) {
    await this.page.locator(".editor-group-container .tab.active .label-name").first().click();
    await this.page.keyboard.press("Control+g");
    const input = this.page.locator(".quick-input-box input");
    await input.fill(`:${line}:${column}`);
    await expectText(this.page.locator(".quick-input-list"), new RegExp(`line ${line}\\b`));
    await input.press("Enter");
    await input.waitFor({ state: "hidden" });
    await this.page.locator(".monaco-editor.focused").waitFor();
    await this.expectCursor(line, column);
  }

  expectCursor(line: number, column: number) {
    return expectText(this.page.locator('[id="status.editor.selection"]'), new RegExp(`Ln ${line}, Col ${column}\\b`));
  }
}
