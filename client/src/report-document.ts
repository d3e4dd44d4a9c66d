// The readable report: a read-only document that follows the edits, with a link on every location.
import * as vscode from "vscode";
import { CLIENT_COMMANDS } from "../../server/src/protocol/protocol";
import type { Memory } from "./memory";
import { summaryOf, totalsOf } from "./outline/reach";
import { outlineOf, sizeOf } from "./outline/sections";
import { type TextLink, textOf } from "./outline/text";
import { Part } from "./parts";
import { ReadOnlyFile } from "./read-only-file";
import { uriOf } from "./repositories";
import type { ShownRadius } from "./shown-radius";

const SCHEME = "blast-radius";
/** The manifest gives this name the report's language. */
const URI = vscode.Uri.from({ scheme: SCHEME, path: "/Blast Radius report" });

const editorOfReport = (): vscode.TextEditor | undefined =>
  vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === SCHEME);

/** Whether a command came from the report's title, or from the palette while the report has the focus. */
export function isInReport(origin: unknown): boolean {
  const uri = origin ?? vscode.window.activeTextEditor?.document.uri;
  return uri instanceof vscode.Uri && uri.scheme === SCHEME;
}

export class ReportDocument extends Part implements vscode.DocumentLinkProvider {
  private links: TextLink[] = [];

  constructor(
    private readonly shown: ShownRadius,
    private readonly memory: Memory,
  ) {
    super();
    const file = this.own(new ReadOnlyFile(URI));
    const write = (): void => file.setText(this.render());
    const noteViewing = (): void => shown.setViewing(this, Boolean(editorOfReport()));
    this.own(vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, this));
    for (const source of [shown, memory]) this.own(source.onDidChange(write));
    this.own(vscode.window.onDidChangeVisibleTextEditors(noteViewing));
    write();
    noteViewing();
  }

  async reveal(): Promise<void> {
    const viewColumn = editorOfReport()?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(URI, { viewColumn, preview: false });
  }

  provideDocumentLinks(): vscode.DocumentLink[] {
    const { repository } = this.shown.current;
    if (!repository) return [];
    return this.links.map(({ row, start, end, file, line }) => {
      // A link to the file itself would open it over the report.
      const query = encodeURIComponent(JSON.stringify([uriOf(repository, file).toString(), line]));
      const target = vscode.Uri.from({ scheme: "command", path: CLIENT_COMMANDS.open, query });
      return Object.assign(new vscode.DocumentLink(new vscode.Range(row, start, row, end), target), {
        tooltip: "Open",
      });
    });
  }

  private render(): string {
    const { repository, title, reach, problem } = this.shown.current;
    this.links = [];
    if (!repository || !reach) return `# ${title}\n${problem}\n`;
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
