// Opens places in the code.
import * as vscode from "vscode";

const showsReportOrGraph = ({ activeTab }: vscode.TabGroup): boolean =>
  activeTab?.input instanceof vscode.TabInputWebview ||
  (activeTab?.input instanceof vscode.TabInputText && activeTab.input.uri.scheme === "blast-radius");

/** The group that holds code, so that a click in the report or the graph covers neither. */
function codeColumn(): vscode.ViewColumn {
  const { activeTabGroup, all } = vscode.window.tabGroups;
  // A new group comes after the last.
  return [activeTabGroup, ...all].find((group) => !showsReportOrGraph(group))?.viewColumn ?? all.length + 1;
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
