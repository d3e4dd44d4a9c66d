import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { EDITED_PRICE, makeDemo, PRICE } from "../../../scripts/demo.mjs";
import { scratchDirectory } from "../../support/repository";
import { until } from "../../support/until";
import { editPrice, expectDiagnostics, expectRows, internals, reset, row, run, type, WARNINGS } from "./editor";

function anotherDemo(name: string) {
  const root = join(scratchDirectory(), name);
  makeDemo(root);
  return root;
}

async function changeFolders(remove: number, ...paths: string[]) {
  const folders = paths.map((path) => ({ uri: vscode.Uri.file(path) }));
  await until(() => assert.ok(vscode.workspace.updateWorkspaceFolders(1, remove, ...folders)));
  await until(() => assert.equal(vscode.workspace.workspaceFolders!.length, 1 + paths.length));
}

const expectRepositories = (...names: string[]) =>
  until(async () => assert.deepEqual((await internals()).server.repositories?.map(({ name }) => name).sort(), names));

describe("workspaces", () => {
  afterEach(async () => {
    await reset();
    if (vscode.workspace.workspaceFolders!.length > 1) await changeFolders(1);
    await expectRepositories("shop");
  });

  it("keeps two repositories apart", async () => {
    const other = anotherDemo("other");
    await changeFolders(0, other);
    await type(PRICE, EDITED_PRICE, other);
    await expectDiagnostics(WARNINGS, other);
    await row("other", "Changed", "formatPrice");
    await expectRows(["shop"], []);
    await expectDiagnostics([]);
  });

  it("sees the whole repository from a folder inside it", async () => {
    const other = anotherDemo("other");
    await changeFolders(0, join(other, "packages/money"));
    await type(PRICE, EDITED_PRICE, other);
    await expectDiagnostics(WARNINGS, other);
  });

  it("answers in the paths of a symbolic link", async () => {
    const link = join(scratchDirectory(), "link");
    symlinkSync(anotherDemo("other"), link, "junction");
    await changeFolders(0, link);
    await type(PRICE, EDITED_PRICE, link);
    await expectDiagnostics(WARNINGS, link);
  });

  it("finds the repositories directly below a folder that is none", async () => {
    const folder = scratchDirectory();
    mkdirSync(join(folder, "notes"));
    for (const name of ["a", "b"]) makeDemo(join(folder, name));
    await changeFolders(0, folder);
    await expectRepositories("a", "b", "shop");
  });

  it("recovers after the server dies, with the unsaved edit", async () => {
    await editPrice();
    const { server } = await internals();
    const dead = (await server.processId())!;
    process.kill(dead, "SIGKILL");
    await until(async () => assert.ok(![dead, undefined].includes(await server.processId())));
    await row("Changed", "formatPrice", "refundNotice");
    await expectDiagnostics(WARNINGS);
  });

  it("restarts, rebuilds the index and shows its log", async () => {
    await editPrice();
    const { server } = await internals();
    const before = await server.processId();
    await run("blastRadius.restart");
    assert.notEqual(await server.processId(), before);
    await expectDiagnostics(WARNINGS);
    await run("blastRadius.rebuildIndex");
    await row("Changed", "formatPrice", "refundNotice");

    await run("blastRadius.showLog");
    await until(() => {
      const log = vscode.workspace.textDocuments.find(
        ({ uri }) => uri.scheme === "output" && uri.path.includes("blast-radius"),
      );
      assert.match(log!.getText(), /Opened the repository/);
    });
  });
});
