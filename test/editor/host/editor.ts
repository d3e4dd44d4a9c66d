// Drives and reads the editor from inside its extension host. The first folder is the demo monorepo.
import assert from "node:assert/strict";
import { join, relative } from "node:path";
import * as vscode from "vscode";
import type { Internals } from "../../../client/src/extension";
import type { TreeNode } from "../../../client/src/tree";
import { EDITED_PRICE, PRICE } from "../../../scripts/demo.mjs";
import { git } from "../../support/repository";
import { until } from "../../support/until";

export const REFUND = "packages/billing/src/refund.js";
export const SHOP = vscode.workspace.workspaceFolders![0].uri.fsPath;
const BASE = git(SHOP, "rev-parse", "HEAD");

export const run = <T>(command: string, ...args: unknown[]) => vscode.commands.executeCommand<T>(command, ...args);
export const uriOf = (file: string, root = SHOP) => vscode.Uri.file(join(root, file));
export const internals = () => vscode.extensions.getExtension<Internals>("blast-radius.blast-radius")!.activate();

export const open = (file: string, root = SHOP) =>
  vscode.window.showTextDocument(uriOf(file, root), { preview: false, viewColumn: vscode.ViewColumn.One });

/** Replaces a file's text in its editor, without saving. */
export async function type(file: string, text: string, root = SHOP) {
  const editor = await open(file, root);
  await editor.edit((edit) => edit.replace(new vscode.Range(0, 0, editor.document.lineCount, 0), text));
  return editor;
}

export const ourDiagnostics = (uri: vscode.Uri) =>
  vscode.languages.getDiagnostics(uri).filter(({ source }) => source === "blast-radius");

/** Each as "file:line code severity". */
export function diagnostics(root = SHOP) {
  return vscode.languages
    .getDiagnostics()
    .filter(([uri]) => uri.fsPath.startsWith(`${root}/`) || uri.fsPath.startsWith(`${root}\\`))
    .flatMap(([uri]) =>
      ourDiagnostics(uri).map(({ range, code, severity }) => {
        const file = relative(root, uri.fsPath).replaceAll("\\", "/");
        return `${file}:${range.start.line + 1} ${code as string} ${vscode.DiagnosticSeverity[severity]}`;
      }),
    )
    .sort();
}

export const WARNINGS = [`${REFUND}:4 unprotected-caller Warning`, `${PRICE}:1 untested-reach Warning`];

export const expectDiagnostics = (expected: string[], root = SHOP) =>
  until(() => assert.deepEqual(diagnostics(root), expected));

export async function editPrice() {
  const editor = await type(PRICE, EDITED_PRICE);
  await expectDiagnostics(WARNINGS);
  return editor;
}

export async function lensTitles(file: string) {
  const lenses = await run<vscode.CodeLens[]>("vscode.executeCodeLensProvider", uriOf(file));
  return lenses.map(({ range, command }) => `${range.start.line + 1} ${command?.title}`);
}

/** The row at the end of a path of labels, once it is there. */
export function row(...labels: string[]) {
  return until(async () => {
    const { tree } = await internals();
    return labels.reduce<TreeNode | undefined>((parent, label) => {
      const children = tree.getChildren(parent);
      return (
        children.find((child) => child.row.label === label) ??
        assert.fail(`no ${label} among ${children.map((c) => c.row.label).join()}`)
      );
    }, undefined);
  });
}

/** Waits until the rows below a path read so: "label (description)". */
export function expectRows(labels: string[], expected: string[]) {
  return until(async () => {
    const { tree } = await internals();
    const items = tree.getChildren(await row(...labels)).map((node) => tree.getTreeItem(node));
    assert.deepEqual(
      items.map(({ label, description }) => (description ? `${label as string} (${description})` : label)),
      expected,
    );
  });
}

const changedSettings = new Set<string>();

export async function set(key: string, value: unknown) {
  changedSettings.add(key);
  await vscode.workspace.getConfiguration("blastRadius").update(key, value, vscode.ConfigurationTarget.Workspace);
}

/** Back to the committed demo, with no editor open and no setting changed. */
export async function reset() {
  for (const key of changedSettings) await set(key, undefined);
  changedSettings.clear();
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await run("workbench.action.revertAndCloseActiveEditor");
  }
  await run("workbench.action.closeAllEditors");
  git(SHOP, "checkout", "-q", "-f", "-B", "main", BASE);
  git(SHOP, "clean", "-q", "-f", "-d");
  await expectDiagnostics([]);
  await expectRows([], []);
}
