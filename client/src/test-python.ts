// The interpreter that the user chose in the Python extension, which comes before any that the server would find.
import * as vscode from "vscode";
import { isAbsolute } from "node:path";

/** The part of the Python extension's published interface that is used here. */
interface PythonExtension {
  environments: {
    getActiveEnvironmentPath(resource: vscode.Uri): { path: string };
    resolveEnvironment(environment: { path: string }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
  };
}

export async function chosenPython(file: vscode.Uri): Promise<string | undefined> {
  try {
    const { environments } =
      (await vscode.extensions.getExtension<PythonExtension>("ms-python.python")?.activate()) ?? {};
    // With nothing chosen, the path is a bare "python". Otherwise it may be the environment's folder.
    const active = environments?.getActiveEnvironmentPath(file);
    return active && isAbsolute(active.path)
      ? (await environments!.resolveEnvironment(active))?.executable.uri?.fsPath
      : undefined;
  } catch {
    // Another extension's fault must not keep the tests from running.
    return undefined;
  }
}
