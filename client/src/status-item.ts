// The one status bar item. It is hidden where there is no repository, and only an icon while nothing has changed.
import * as vscode from "vscode";
import { explanationOf, summaryOf, totalsOf } from "./outline/reach";
import { Part } from "./parts";
import type { Repositories } from "./repositories";
import { VIEW } from "./tree";

export class StatusItem extends Part {
  private readonly item = this.own(
    vscode.window.createStatusBarItem("blastRadius.status", vscode.StatusBarAlignment.Left),
  );

  constructor(private readonly repositories: Repositories) {
    super();
    this.item.name = "Blast Radius";
    this.item.command = `${VIEW}.focus`;
    this.own(repositories.onDidChange(() => this.update()));
  }

  private update(): void {
    const { all, state } = this.repositories;
    // While indexing, the server's progress stands in its place.
    if (state === "noRepository" || state === "indexing") return this.item.hide();
    const totals = totalsOf(all.flatMap(({ reach }) => reach ?? []));
    const summary = {
      stopped: "the server has stopped",
      failed: "the repository cannot be read",
      ready: summaryOf(totals),
    }[state];
    const isQuiet = totals.changed + totals.files === 0;
    this.item.text = state !== "ready" ? "$(error) Blast Radius" : isQuiet ? "$(target)" : `$(target) ${summary}`;
    this.item.tooltip = `Blast Radius: ${state === "ready" ? explanationOf(totals) : summary}`;
    this.item.accessibilityInformation = { label: this.item.tooltip };
    this.item.show();
  }
}
