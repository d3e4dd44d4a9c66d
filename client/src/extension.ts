// Activation: makes the parts and registers the commands. All analysis happens in the language server.
import * as vscode from "vscode";
import { AgentTools } from "./agents";
import { registerCommands } from "./commands";
import { ExplorerMarks } from "./explorer-marks";
import { GraphPanel } from "./graph/panel";
import { LanguageServer } from "./language-server";
import { Memory } from "./memory";
import { ReportDocument } from "./report-document";
import { Repositories } from "./repositories";
import { ShownRadius } from "./shown-radius";
import { StatusItem } from "./status-item";
import { TestRuns } from "./test-runs";
import { ImpactTree } from "./tree";

let server: LanguageServer | undefined;

/** What the real-editor tests look into, since VS Code's API cannot read a view back. */
export interface Internals {
  tree: ImpactTree;
  server: LanguageServer;
  agents: AgentTools;
}

export function activate(context: vscode.ExtensionContext): Internals | undefined {
  const own = <T extends vscode.Disposable>(part: T): T => (context.subscriptions.push(part), part);
  const log = own(vscode.window.createOutputChannel("Blast Radius", { log: true }));
  const memory = own(new Memory(context.workspaceState));
  server = own(new LanguageServer(context.asAbsolutePath("dist/server.js"), log, memory));
  const repositories = own(new Repositories(server, memory, log));
  const testRuns = own(new TestRuns(server, repositories));
  const shown = own(new ShownRadius(server, repositories, memory));
  const report = own(new ReportDocument(shown, memory));
  const graph = own(new GraphPanel(context.extensionUri, shown));
  const tree = own(new ImpactTree(repositories, memory, testRuns));
  own(new StatusItem(repositories));
  own(new ExplorerMarks(repositories));
  own(registerCommands({ log, memory, server, repositories, testRuns, shown, report, graph }));
  const agents = own(new AgentTools(context, server, repositories));
  void server.start();
  return context.extensionMode === vscode.ExtensionMode.Test ? { tree, server, agents } : undefined;
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
