// One file whose text the extension makes. It is a file system, since VS Code reopens a file after a reload, but
// not a document of a content provider.
import * as vscode from "vscode";
import { Part } from "./parts";

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions();
}

export class ReadOnlyFile extends Part implements vscode.FileSystemProvider {
  private readonly fileChanged = this.own(new vscode.EventEmitter<vscode.FileChangeEvent[]>());
  readonly onDidChangeFile = this.fileChanged.event;
  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
  private content = Buffer.alloc(0);
  private mtime = Date.now();

  constructor(private readonly uri: vscode.Uri) {
    super();
    this.own(
      vscode.workspace.registerFileSystemProvider(uri.scheme, this, { isCaseSensitive: true, isReadonly: true }),
    );
  }

  setText(text: string): void {
    const content = Buffer.from(text);
    if (content.equals(this.content)) return;
    this.content = content;
    // VS Code reads a file again only if its time or size differs.
    this.mtime++;
    this.fileChanged.fire([{ type: vscode.FileChangeType.Changed, uri: this.uri }]);
  }

  stat({ path }: vscode.Uri): vscode.FileStat {
    if (path !== this.uri.path) throw vscode.FileSystemError.FileNotFound();
    return { type: vscode.FileType.File, ctime: 0, mtime: this.mtime, size: this.content.length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    this.stat(uri);
    return this.content;
  }

  readDirectory(): [] {
    return [];
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }
}
