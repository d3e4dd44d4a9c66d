// The one facade over the analysis, one for each repository.
import type { Analysis, AnalysisRequest, EngineOptions } from "./analysis";
import type { Projects } from "./report/report";

export type * from "./analysis";
export type { ChangeSource } from "./repository/types";
export { UserError } from "./errors";

export declare class Engine {
  /** Finds the repository around `directory`; throws a UserError with the code "no-repository" when there is none. */
  static open(directory: string, options?: EngineOptions): Promise<Engine>;
  /** Real paths. The git directories are those to watch: a linked worktree has two. */
  readonly root: string;
  readonly gitDirectories: readonly string[];
  /** The text of an open document, saved or not. */
  setBuffer(path: string, text: string): void;
  closeBuffer(path: string): void;
  /** Files or git's state may have changed on disk, so the next analysis asks git again. */
  refresh(): void;
  /** Calls are served one at a time, each with the buffers as they are when its turn comes. */
  analyse(request?: AnalysisRequest): Promise<Analysis>;
  /** The projects alone, from the change and the manifests: no source is parsed and no history is read. */
  projects(request?: AnalysisRequest): Promise<Projects>;
  /** Forgets every parsed file, also in the cache. */
  rebuildIndex(): Promise<void>;
  dispose(): Promise<void>;
}
