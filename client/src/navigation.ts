// Opens places in the code.
import * as vscode from "vscode";

/** The group that holds code, so that a click in the graph does not replace the graph. */
function codeColumn(): vscode.ViewColumn | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.scheme === "file")?.viewColumn ?? vscode.ViewColumn.One;
}

/** `line` is 1-based. */
export async function openPlace(
  uri: vscode.Uri,
  line?: number,
  options: { preserveFocus?: boolean } = {},
): Promise<void> {
  const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
  // Unlike showTextDocument, this also opens images, and says so in the tab when the file is gone.
  await vscode.commands.executeCommand("vscode.open", uri, { ...options, selection, viewColumn: codeColumn() });
}
