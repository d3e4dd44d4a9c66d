import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EDITED_PRICE, makeDemo, PRICE } from "../../../scripts/demo.mjs";
import { findOnPath } from "../../../scripts/support.mjs";
import { commit, git, repositoryWith, scratchDirectory, write } from "../../support/repository";
import { type CodeServer, startCodeServer } from "../support/code-server";
import { expectText, VSIX, Workbench } from "../support/workbench";

const CORE = "export function core() {\n  return 1;\n}\n";
const EDIT = { "core.js": CORE.replace("1", "2") };
const A_TEST = { "core.test.js": 'import { core } from "./core.js";\ncore();\n' };

function demo() {
  const root = join(scratchDirectory(), "shop");
  makeDemo(root);
  return root;
}

describe("other workspaces, on screen", () => {
  let server: CodeServer;
  let bench: Workbench;

  // The editor's git waits while a file named "hold" lies beside it.
  const programs = scratchDirectory();

  before(async () => {
    const script = `#!/bin/sh\nwhile [ -e "${programs}/hold" ]; do sleep 0.1; done\nexec "${findOnPath("git")}" "$@"\n`;
    writeFileSync(join(programs, "git"), script, { mode: 0o755 });
    server = await startCodeServer({ vsix: VSIX, environment: { PATH: `${programs}:${process.env.PATH}` } });
  });
  afterEach(() => bench?.page.close());
  after(() => server?.stop());

  async function open(root: string, file?: string) {
    bench = await Workbench.open(server, root, file);
    await bench.showView();
  }

  it("welcomes a folder that is no repository, and a language that is not analysed", async () => {
    const root = scratchDirectory();
    write(root, { "app.rb": "def run\n  1\nend\n" });
    await open(root);
    await expectText(bench.sidebar, /not in a git repository/);
    git(root, "init", "-q");
    commit(root);
    await expectText(bench.sidebar, /Nothing has changed/);
    write(root, { "app.rb": "def run\n  2\nend\n" });
    await expectText(bench.sidebar, /a language that Blast Radius does not analyse/);
  });

  it("says that it is indexing", async () => {
    await open(demo(), PRICE);
    await expectText(bench.lenses, /2 callers, 1 untested/);
    await expectText(bench.sidebar, /Nothing has changed/);
    // Held only now that the window is up, since the server does not wait long for git.
    write(programs, { hold: "" });
    try {
      await bench.command("Blast Radius: Restart server");
      await expectText(bench.sidebar, /Indexing the repository/);
    } finally {
      write(programs, { hold: null });
    }
    await expectText(bench.sidebar, /Nothing has changed/);
    await expectText(bench.lenses, /2 callers, 1 untested/);
  });

  it("switches to the whole branch, and remembers it", async () => {
    const root = demo();
    git(root, "checkout", "-q", "-b", "feature");
    commit(root, { [PRICE]: EDITED_PRICE });
    await open(root);
    await expectText(bench.sidebar, /Nothing has changed/);
    await bench.sidebar.getByRole("button", { name: "Choose the change to measure" }).click();
    await bench.pick("Whole branch");
    await bench.row("refundNotice").waitFor();
    await Promise.all([bench.page.waitForEvent("load"), bench.command("Developer: Reload Window")]);
    await bench.row("refundNotice").waitFor();
  });

  it("shows names that look like markup as plain text", async () => {
    const [file, method] = ["<b>'a' `b` $(zap).js", '<img src=x> `c` "d" $(zap)'];
    const caller = `import { core } from "./core.js";\nexport class K {\n  '${method}'() {\n    return core();\n  }\n}\n`;
    await open(repositoryWith({ "core.js": CORE, [file]: caller, ...A_TEST }, EDIT));
    const row = bench.sidebar.getByRole("treeitem").filter({ hasText: method });
    assert.ok((await row.textContent())!.includes(file));
    await row.click();
    await bench.page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
    await bench.goTo(4, 13);
    await bench.command("Show or Focus Hover");
    await bench.page.locator(".monaco-hover a", { hasText: method }).first().waitFor();
    await bench.command("Blast Radius: Show blast radius of the whole change");
    assert.ok(
      (await bench.graph.locator("g.unprotected title").textContent())!.includes(`${method}, untested, ${file}`),
    );
    assert.equal(await bench.graph.locator("img, b").count(), 0);
    assert.equal(await bench.page.locator('.codicon-zap, img[src="x"]').count(), 0);
  });

  it("folds a graph of 1,000 functions", async () => {
    const callers = Array.from({ length: 1000 }, (_, n) => [
      `src/c${n}.js`,
      `import { core } from "../core.js";\nexport const caller${n} = () => core();\n`,
    ]);
    await open(repositoryWith({ "core.js": CORE, ...A_TEST, ...Object.fromEntries(callers) }, EDIT));
    await expectText(bench.status, /1 changed, 1000 unprotected/);
    await bench.command("Blast Radius: Show blast radius of the whole change");
    await bench.node("+ 991 more").waitFor();
    assert.equal(await bench.graph.locator("g.node").count(), 12);
    await bench.graph.getByText("Fit", { exact: true }).click();
    await bench.node("+ 991 more").click();
    await bench.node("+ 976 more").waitFor();
  });

  it("works in Restricted Mode, where it executes nothing", async () => {
    const [root, trace] = [demo(), join(scratchDirectory(), "trace")];
    write(root, { [PRICE]: EDITED_PRICE });
    const restricted = await startCodeServer({ vsix: VSIX, restricted: true, environment: { GIT_TRACE: trace } });
    try {
      const untrusted = await Workbench.open(restricted, root, PRICE);
      await untrusted.showView();
      await untrusted.row("prices.md").waitFor();
      await expectText(untrusted.page.locator(".statusbar"), /Restricted Mode/);
      await expectText(untrusted.lenses, /^2 callers, 1 untested\n1 caller, 0 untested$/);
      assert.equal(await untrusted.sidebar.getByRole("button", { name: "Run impacted tests" }).count(), 0);
      assert.ok(!existsSync(trace));
    } finally {
      await restricted.stop();
    }
  });
});
