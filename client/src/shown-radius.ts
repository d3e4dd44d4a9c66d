// What "Show blast radius" last asked about, kept up to date for the report document and the graph.
import { messageOf, type Place, type SubjectParams } from "../../server/src/protocol/protocol";
import type { LanguageServer } from "./language-server";
import { Reach } from "./outline/reach";
import { Part, Throttle } from "./parts";
import type { Repositories, Repository } from "./repositories";

const REFRESH_REST = 400;

export interface Radius {
  repository: Repository;
  title: string;
  /** Absent when there is a `problem`. */
  reach?: Reach;
  problem?: string;
}

export class ShownRadius extends Part {
  current: Radius | undefined;
  private subject: Place | undefined;
  private readonly viewers = new Set<unknown>();
  private readonly refreshing = this.own(new Throttle(REFRESH_REST, () => this.refresh()));

  constructor(
    private readonly server: LanguageServer,
    repositories: Repositories,
  ) {
    super();
    this.own(repositories.onDidChange(() => this.viewers.size > 0 && this.refreshing.request()));
  }

  async show(repository: Repository, params: SubjectParams): Promise<void> {
    const reach = new Reach(await this.server.request("blastRadius/overview", params));
    this.accept(repository, reach);
  }

  /** Nothing is computed while nobody looks. */
  setViewing(viewer: unknown, viewing: boolean): void {
    if (viewing && !this.viewers.has(viewer)) this.refreshing.request();
    if (viewing) this.viewers.add(viewer);
    else this.viewers.delete(viewer);
  }

  private accept(repository: Repository, reach: Reach): void {
    this.subject = reach.overview.subject;
    this.current = { repository, reach, title: `Blast radius of ${this.subject?.name ?? reach.report.source}` };
    this.changed.fire();
  }

  private async refresh(): Promise<void> {
    const { current, subject } = this;
    if (!current) return;
    const { repository, title } = current;
    try {
      const overview = await this.server.request("blastRadius/overview", { uri: repository.uri, subject });
      if (this.current === current) this.accept(repository, new Reach(overview));
    } catch (error) {
      if (this.current !== current) return;
      this.current = { repository, title, problem: messageOf(error) };
      this.changed.fire();
    }
  }
}
