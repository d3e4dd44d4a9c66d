// The impacted tests as VS Code's test items: a file for each that is selected, and its cases where they are known.
// Nothing else is listed, so another extension's marks in the gutter are doubled only for what the change reaches.
import * as vscode from "vscode";
import {
  type CaseResult,
  directoryOf,
  fileNameOf,
  type SelectedTest,
  type TestChoice,
} from "../../server/src/protocol/protocol";
import { withoutIcons } from "./parts";
import { type Repository, uriOf } from "./repositories";

export const BROWSER = new vscode.TestTag("browser");
export const PLAIN = new vscode.TestTag("plain");

interface Meaning {
  repository: string;
  file: string;
  /** Of a case. */
  name?: string;
}

const childrenOf = (items: vscode.TestItemCollection): vscode.TestItem[] => [...items].map(([, item]) => item);

export class TestItems {
  private readonly meanings = new WeakMap<vscode.TestItem, Meaning>();
  /** What each file's item was last made from. */
  private readonly shown = new WeakMap<vscode.TestItem, string>();

  constructor(private readonly controller: vscode.TestController) {}

  /** An item that stays keeps its result. */
  show(repository: Repository, tests: readonly SelectedTest[]): void {
    const wanted = new Set(tests.map(({ file }) => file));
    this.keep(({ repository: uri, file }) => uri !== repository.uri || wanted.has(file));
    for (const [index, test] of tests.entries()) {
      const item = this.fileItem(repository, test.file) ?? this.addFile(repository, test);
      item.sortText = String(index).padStart(6, "0");
      const cases = JSON.stringify(test.cases ?? null);
      if (this.shown.get(item) === cases) continue;
      this.shown.set(item, cases);
      item.children.replace((test.cases ?? []).map((each) => this.caseIn(item, each, test.cases!)));
    }
  }

  keep(isWanted: (meaning: Meaning) => boolean): void {
    for (const item of childrenOf(this.controller.items))
      if (!isWanted(this.meanings.get(item)!)) this.controller.items.delete(item.id);
  }

  fileItem(repository: Repository, file: string): vscode.TestItem | undefined {
    return this.controller.items.get(uriOf(repository, file).toString());
  }

  /** The cases of a file that is selected whole become known by their results. */
  itemFor(repository: Repository, result: CaseResult, all: readonly CaseResult[]): vscode.TestItem | undefined {
    const parent = this.fileItem(repository, result.file);
    const item =
      parent &&
      this.caseIn(
        parent,
        result,
        all.filter(({ file }) => file === result.file),
      );
    if (item && !parent.children.get(item.id)) parent.children.add(item);
    return item;
  }

  /** By repository, what a request asks for. */
  choicesOf({ include, exclude = [] }: vscode.TestRunRequest, tag: vscode.TestTag): Map<string, TestChoice["only"]> {
    const choices = new Map<string, Map<string, string[] | undefined>>();
    const expanded = (item: vscode.TestItem): vscode.TestItem[] =>
      exclude.some(({ parent }) => parent === item) ? childrenOf(item.children) : [item];
    const asked = include ?? childrenOf(this.controller.items).filter(({ tags }) => tags.includes(tag));
    for (const item of asked.flatMap(expanded).filter((each) => !exclude.includes(each))) {
      const { repository, file, name } = this.meanings.get(item)!;
      const files = choices.get(repository) ?? new Map<string, string[] | undefined>();
      const isWhole = name === undefined || (files.has(file) && !files.get(file));
      choices.set(repository, files.set(file, isWhole ? undefined : [...(files.get(file) ?? []), name]));
    }
    return new Map([...choices].map(([uri, files]) => [uri, [...files].map(([file, cases]) => ({ file, cases }))]));
  }

  private addFile(repository: Repository, { file, browser }: SelectedTest): vscode.TestItem {
    const uri = uriOf(repository, file);
    const item = this.controller.createTestItem(uri.toString(), withoutIcons(fileNameOf(file)), uri);
    item.description = directoryOf(file);
    item.tags = [browser ? BROWSER : PLAIN];
    this.meanings.set(item, { repository: repository.uri, file });
    this.controller.items.add(item);
    return item;
  }

  private caseIn(
    parent: vscode.TestItem,
    test: { name: string; line?: number },
    siblings: readonly { name: string; line?: number }[],
  ): vscode.TestItem {
    const { name, line } = test;
    // Titles may repeat, and an id may not. Nor may it hold a line, or an edit above would lose its result.
    const repeat = siblings.filter((each) => each.name === name).indexOf(test);
    const id = `${repeat} ${name.replaceAll("\0", "")}`;
    const item = parent.children.get(id) ?? this.controller.createTestItem(id, withoutIcons(name), parent.uri);
    item.range = line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
    item.tags = parent.tags;
    this.meanings.set(item, { ...this.meanings.get(parent)!, name });
    return item;
  }
}
