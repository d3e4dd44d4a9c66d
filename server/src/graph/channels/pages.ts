// The pages that a framework finds by their location, and which of them a browser's visit runs.
import { PAGE } from "../../facts/channels";
import { Kind } from "../../facts/facts";
import type { PlacedEnd } from "../../facts/rules";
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

export class Pages {
  private readonly byKind = { page: [] as Route[], layout: [] as Route[], start: [] as Route[] };

  constructor(providers: readonly End[]) {
    for (const { owner, keys } of providers) {
      const [kind, path] = keys.flat() as [keyof Pages["byKind"], string];
      const pattern = segmentsOf(kind === "page" ? path : `${path}/*`);
      this.byKind[kind].push({
        handler: owner,
        family: undefined,
        method: "",
        pattern,
        name: "",
        routers: [],
        needsLoading: false,
      });
    }
  }

  /** An undefined path cannot be read. */
  shownAt(path: string | undefined): [Route, isSure: boolean][] {
    const [pages, isSure] = routesServing(this.byKind.page, path);
    const layouts = this.byKind.layout.filter((layout) => path === undefined || routesServing([layout], path)[1]);
    return [
      ...[...pages, ...layouts].map((route): [Route, boolean] => [route, isSure]),
      ...this.byKind.start.map((route): [Route, boolean] => [route, false]),
    ];
  }
}
