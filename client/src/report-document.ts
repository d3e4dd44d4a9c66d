// The readable report: a read-only document that follows the edits, with a link on every location.
import * as vscode from "vscode";
import type { Memory } from "./memory";
import { summaryOf, totalsOf } from "./outline/reach";
import { outlineOf, sizeOf } from "./outline/sections";
import { type TextLink, textOf } from "./outline/text";
import { Part } from "./parts";
import { uriOf } from "./repositories";
import type { ShownRadius } from "./shown-radius";

const SCHEME = "blast-radius";
/** The manifest gives this name the report's language. */
const URI = vscode.Uri.from({ scheme: SCHEME, path: "/Blast Radius report" });

const editorOfReport = (): vscode.TextEditor | undefined =>
  vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === SCHEME);

export class ReportDocument extends Part implements vscode.DocumentLinkProvider {
  private links: TextLink[] = [];

  constructor(
    private readonly shown: ShownRadius,
    private readonly memory: Memory,
  ) {
    super();
    const textChanged = this.own(new vscode.EventEmitter<vscode.Uri>());
    const provider = { onDidChange: textChanged.event, provideTextDocumentContent: () => this.render() };
    this.own(vscode.workspace.registerTextDocumentContentProvider(SCHEME, provider));
    this.own(vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, this));
    for (const source of [shown, memory]) this.own(source.onDidChange(() => textChanged.fire(URI)));
    this.own(vscode.window.onDidChangeVisibleTextEditors(() => shown.setViewing(this, Boolean(editorOfReport()))));
  }

  async reveal(): Promise<void> {
    const viewColumn = editorOfReport()?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(URI, { viewColumn, preview: false });
  }

  provideDocumentLinks(): vscode.DocumentLink[] {
    const repository = this.shown.current?.repository;
    if (!repository) return [];
    return this.links.map(({ row, start, end, file, line }) => {
      const target = uriOf(repository, file).with({ fragment: line === undefined ? "" : `L${line}` });
      return new vscode.DocumentLink(new vscode.Range(row, start, row, end), target);
    });
  }

  private render(): string {
    const { repository, title, reach, problem } = this.shown.current ?? {};
    this.links = [];
    if (!repository) return 'Run "Show blast radius" to fill this report.\n';
    if (!reach) return `# ${title}\n${problem}\n`;
    const { subject } = reach.overview;
    const summary = subject
      ? "What an edit to its body would reach."
      : reach.isEmpty
        ? "Nothing has changed."
        : `${summaryOf(totalsOf([reach]))}; ${sizeOf(reach.report)}`;
    const outline = outlineOf(reach, { dismissed: this.memory.dismissed(repository.uri) });
    const { text, links } = textOf([`# ${title}`, summary], outline);
    this.links = links;
    return text;
  }
}
