// The pages that a framework finds by their location, and which of them a browser's visit runs.
import { PAGE } from "../../facts/channels";
import { Kind } from "../../facts/facts";
import type { Page, PlacedEnd } from "../../facts/rules";
import type { SourceFile } from "../model";
import type { End } from "./ends";
import { type Route, routesServing, segmentsOf } from "./route-patterns";

/** Showing a page loads its file and may run anything in it: its component, its loader, its actions. */
export function pageEndsOf({ current, path, facts }: SourceFile): PlacedEnd[] {
  const pages = current.role === "source" ? current.frameworks.flatMap((each) => each.pageOfFile?.(path) ?? []) : [];
  return pages.flatMap((page) =>
    facts.definitions.flatMap(({ parent, kind }, definition): PlacedEnd[] =>
      parent < 0 || (parent === 0 && kind !== Kind.Alias && page.kind !== "start")
        ? [{ side: "provides", definition, channel: PAGE, keys: [page.kind, page.path] }]
        : [],
    ),
  );
}

type ByKind = Record<Page["kind"], Route[]>;

export class Pages {
  private readonly offered = new Map<SourceFile, ByKind>();

  constructor(
    private readonly providers: readonly End[],
    private readonly mayDependOn: (from: SourceFile, to: SourceFile) => boolean,
  ) {}

  /** An undefined path cannot be read. */
  shownAt(path: string | undefined, test: SourceFile): [Route, isSure: boolean][] {
    const { page, layout, start } = this.offeredTo(test);
    const [pages, isSure] = routesServing(page, path);
    const layouts = layout.filter((each) => path === undefined || routesServing([each], path)[1]);
    return [
      ...[...pages, ...layouts].map((route): [Route, boolean] => [route, isSure]),
      ...start.map((route): [Route, boolean] => [route, false]),
    ];
  }

  /** A test means its own project's application. One in a project of its own may mean any. */
  private offeredTo(test: SourceFile): ByKind {
    let byKind = this.offered.get(test);
    if (byKind) return byKind;
    this.offered.set(test, (byKind = { page: [], layout: [], start: [] }));
    const own = this.providers.filter(({ file }) => this.mayDependOn(test, file));
    for (const { owner, keys } of own.length > 0 ? own : this.providers) {
      const [kind, path] = keys.flat() as [Page["kind"], string];
      const pattern = segmentsOf(kind === "page" ? path : `${path}/*`);
      byKind[kind].push({
        handler: owner,
        family: undefined,
        method: "",
        pattern,
        name: "",
        routers: [],
        needsLoading: false,
      });
    }
    return byKind;
  }
}
