// Marks the files that the change reaches, in the Explorer and on tabs. Colours are left to git and to problems.
import * as vscode from "vscode";
import { Part } from "./parts";
import { type Repositories, uriOf } from "./repositories";

const REACHED = new vscode.FileDecoration("○", "Reached by your change");
const UNPROTECTED = new vscode.FileDecoration("▲", "Calls your change, and no test reaches that call");

export class ExplorerMarks extends Part implements vscode.FileDecorationProvider {
  private readonly marksChanged = this.own(new vscode.EventEmitter<vscode.Uri[]>());
  readonly onDidChangeFileDecorations = this.marksChanged.event;
  private marks = new Map<string, vscode.FileDecoration>();

  constructor(private readonly repositories: Repositories) {
    super();
    this.own(vscode.window.registerFileDecorationProvider(this));
    this.own(repositories.onDidChange(() => this.update()));
    this.own(
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("blastRadius.explorerMarks")) this.update();
      }),
    );
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    return this.marks.get(uri.toString());
  }

  private update(): void {
    const before = this.marks;
    this.marks = new Map();
    const enabled = vscode.workspace.getConfiguration("blastRadius").get("explorerMarks", true);
    for (const repository of enabled ? this.repositories.all : []) {
      const { reach } = repository;
      if (!reach) continue;
      const reached = reach.report.structural.reach.flatMap(({ files }) => files);
      const byFile = new Map(reached.map((file) => [file, REACHED]));
      for (const { file } of reach.unprotected.values()) byFile.set(file, UNPROTECTED);
      for (const [file, mark] of byFile) this.marks.set(uriOf(repository, file).toString(), mark);
    }
    const different = [...new Set([...before.keys(), ...this.marks.keys()])].filter(
      (uri) => before.get(uri) !== this.marks.get(uri),
    );
    if (different.length > 0) this.marksChanged.fire(different.map((uri) => vscode.Uri.parse(uri)));
  }
}
