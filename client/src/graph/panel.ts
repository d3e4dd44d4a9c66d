// The webview that holds the graph. Its page is fixed: names reach it as messages, never as HTML.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { messageOf } from "../../../server/src/protocol/protocol";
import { openPlace } from "../navigation";
import { Part } from "../parts";
import { uriOf } from "../repositories";
import type { ShownRadius } from "../shown-radius";
import type { Graph, PageMessage } from "./messages";
import { graphOf } from "./model";

const VIEW_TYPE = "blastRadius.graph";

/** The graph is wide, so it goes under both the code and the report, unless the user has a layout of their own. */
async function makeRoom(): Promise<vscode.ViewColumn> {
  if (vscode.window.tabGroups.all.length !== 2) {
    await vscode.commands.executeCommand("workbench.action.newGroupBelow");
    return vscode.ViewColumn.Active;
  }
  const groups = [{ groups: [{}, {}], size: 0.45 }, { size: 0.55 }];
  await vscode.commands.executeCommand("vscode.setEditorLayout", { orientation: 1, groups });
  return vscode.ViewColumn.Three;
}

export class GraphPanel extends Part {
  private panel: vscode.WebviewPanel | undefined;
  private graph: Graph | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly shown: ShownRadius,
  ) {
    super();
    this.own(shown.onDidChange(() => this.send()));
    // After a reload, VS Code hands back the panel that was open. Closing it on the way out would lose it.
    this.own(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: (panel) => this.fill(panel) }),
    );
  }

  async reveal(): Promise<void> {
    if (this.panel) return this.panel.reveal();
    await this.fill(vscode.window.createWebviewPanel(VIEW_TYPE, "Blast Radius graph", await makeRoom()));
  }

  private async fill(panel: vscode.WebviewPanel): Promise<void> {
    // A hidden tab is handed back only when it is shown, and a new graph may have been opened by then.
    this.panel?.dispose();
    this.panel = panel;
    const asset = (...path: string[]): vscode.Uri => vscode.Uri.joinPath(this.extensionUri, ...path);
    panel.webview.options = { enableScripts: true, localResourceRoots: [asset("dist"), asset("media")] };
    panel.iconPath = asset("media", "icon.png");
    panel.webview.onDidReceiveMessage((message: PageMessage) =>
      this.receive(message).catch((error: unknown) => vscode.window.showWarningMessage(messageOf(error))),
    );
    panel.onDidChangeViewState(() => this.shown.setViewing(this, panel.visible));
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.shown.setViewing(this, false);
    });
    this.shown.setViewing(this, true);
    const page = new TextDecoder().decode(await vscode.workspace.fs.readFile(asset("media", "graph.html")));
    if (this.panel !== panel) return;
    panel.webview.html = page
      .replaceAll("%SOURCE%", panel.webview.cspSource)
      .replaceAll("%NONCE%", crypto.randomUUID())
      .replace("%STYLE%", () => panel.webview.asWebviewUri(asset("media", "graph.css")).toString())
      .replace("%SCRIPT%", () => panel.webview.asWebviewUri(asset("dist", "graph.js")).toString());
  }

  private send(): void {
    if (!this.panel?.visible) return;
    const { title, reach, problem } = this.shown.current;
    const note = problem ?? (reach?.isEmpty ? "Nothing has changed." : "No function, type or value has changed.");
    this.graph = { title, note, ...(reach ? graphOf(reach) : { nodes: [], edges: [] }) };
    void this.panel.webview.postMessage(this.graph);
  }

  private async receive(message: PageMessage): Promise<void> {
    if (message.type === "ready") return this.send();
    const { repository } = this.shown.current;
    if (!repository) return;
    if (message.type === "open") {
      const node = this.graph?.nodes.find(({ id }) => id === message.id);
      if (node) await openPlace(uriOf(repository, node.file), node.line, { preserveFocus: true });
      return;
    }
    // Not in the repository, where the picture would become part of the change that it shows.
    const defaultUri = vscode.Uri.joinPath(vscode.Uri.file(homedir()), "blast-radius.svg");
    const target = await vscode.window.showSaveDialog({ defaultUri, filters: { "SVG image": ["svg"] } });
    if (target) await vscode.workspace.fs.writeFile(target, new TextEncoder().encode(message.svg));
  }
}
