// What "Show blast radius" last asked about, kept up to date for the report document and the graph. The question
// outlasts the window, as their tabs do.
import { messageOf, type Place, type SubjectParams } from "../../server/src/protocol/protocol";
import type { LanguageServer } from "./language-server";
import type { Memory } from "./memory";
import { Reach } from "./outline/reach";
import { Part, Throttle } from "./parts";
import type { Repositories, Repository } from "./repositories";

const REFRESH_REST = 400;

export interface Radius {
  title: string;
  /** Both are absent when there is a `problem`. */
  repository?: Repository;
  reach?: Reach;
  problem?: string;
}

export class ShownRadius extends Part {
  current: Radius = { title: "Blast radius", problem: "Indexing the repository…" };
  private readonly viewers = new Set<unknown>();
  private readonly refreshing = this.own(new Throttle(REFRESH_REST, () => this.refresh()));

  constructor(
    private readonly server: LanguageServer,
    private readonly repositories: Repositories,
    private readonly memory: Memory,
  ) {
    super();
    this.own(repositories.onDidChange(() => this.viewers.size > 0 && this.refreshing.request()));
  }

  async show(repository: Repository, params: SubjectParams): Promise<void> {
    await this.accept(repository, new Reach(await this.server.request("blastRadius/overview", params)));
  }

  /** The function of that repository whose report or graph is on screen. */
  visibleSubjectIn(uri: string): Place | undefined {
    const { repository, reach } = this.current;
    return this.viewers.size > 0 && repository?.uri === uri ? reach?.overview.subject : undefined;
  }

  /** Nothing is computed while nobody looks. */
  setViewing(viewer: unknown, viewing: boolean): void {
    if (viewing && !this.viewers.has(viewer)) this.refreshing.request();
    if (viewing) this.viewers.add(viewer);
    else this.viewers.delete(viewer);
  }

  private async accept(repository: Repository, reach: Reach): Promise<void> {
    const { subject } = reach.overview;
    this.current = { repository, reach, title: `Blast radius of ${subject?.name ?? reach.report.source}` };
    this.changed.fire();
    await this.memory.setQuestion({ uri: repository.uri, subject });
  }

  private async refresh(): Promise<void> {
    const { current } = this;
    const { question } = this.memory;
    const repository = this.repositories.all.find(({ uri }) => uri === question?.uri);
    if (!repository && this.repositories.state === "indexing") return;
    try {
      if (!question || !repository) throw new Error('Run "Show blast radius" to fill this.');
      const overview = await this.server.request("blastRadius/overview", question);
      if (this.current === current) await this.accept(repository, new Reach(overview));
    } catch (error) {
      if (this.current !== current) return;
      this.current = { title: current.title, problem: messageOf(error) };
      this.changed.fire();
    }
  }
}
