// Keeps a quick fix that writes to another file undoable. VS Code takes an action's own edit for a refactoring: it
// saves the file and lets go of it, undo history and all. Made by a command, the edit stays in an unsaved editor.
import * as vscode from "vscode";
import { CLIENT_COMMANDS } from "../../server/src/protocol/protocol";
import { openPlace } from "./navigation";

export const EDIT_AND_OPEN = "blastRadius.editAndOpen";

export function undoable(action: vscode.Command | vscode.CodeAction): vscode.Command | vscode.CodeAction {
  if (!(action instanceof vscode.CodeAction) || !action.edit || action.command?.command !== CLIENT_COMMANDS.open)
    return action;
  const { title, edit, command } = action;
  action.command = { title, command: EDIT_AND_OPEN, arguments: [edit, ...((command.arguments ?? []) as unknown[])] };
  action.edit = undefined;
  return action;
}

export async function editAndOpen(edit: vscode.WorkspaceEdit, uri: string, line: number): Promise<void> {
  const file = vscode.Uri.parse(uri);
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error(`${file.fsPath} could not be edited.`);
  await openPlace(file, line);
}
