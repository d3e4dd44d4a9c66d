// Finds and reads coverage reports. They are usually ignored by git, so this reads the disk and not a snapshot.
// Freshness goes by modification time: a source file written after a report gets nothing from it.
import { type Stats, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { isAbsolute, join, resolve } from "node:path";
import { firstLineOf } from "../../base/data";
import { directoriesAbove, joinPath, pathBelow } from "../../base/paths";
import { parseDirectives } from "../../projects/ecosystems/go";
import type { Uncertainty } from "../../protocol/report";
import { contentOf, readBytes } from "../../repository/disk";
import { decodeText, textOf } from "../../repository/text";
import { parseCoverage } from "./formats";
import { addHits, type CoverageReport, type LineHits } from "./line-hits";

export interface Coverage {
  /** Hits by 1-based line; undefined without fresh data. */
  linesOf(path: string): ReadonlyMap<number, number> | undefined;
  /** No report names a file of the repository. */
  readonly isEmpty: boolean;
  readonly problems: readonly Uncertainty[];
}

/** Relative to each project. Of those in one list only the first that exists is read: they hold the same run. */
const USUAL_PLACES = [
  ["coverage/lcov.info", "coverage/cobertura-coverage.xml", "coverage/coverage-final.json", "coverage/clover.xml"],
  ["lcov.info", "coverage.lcov", "coverage.info", "coverage.xml", "cobertura.xml", "coverage.cobertura.xml"],
  ["coverage.out", "cover.out"],
  ["target/lcov.info", "target/site/cobertura/coverage.xml", "cover/lcov.info"],
  ["target/site/jacoco/jacoco.xml", "build/reports/jacoco/test/jacocoTestReport.xml", "build/reports/kover/report.xml"],
  ["target/site/jacoco-aggregate/jacoco.xml", "build/reports/jacoco/testCodeCoverageReport/testCodeCoverageReport.xml"],
  ["target/site/clover/clover.xml", "clover.xml"],
];

/** Where a project keeps its packages. */
const PACKAGE_ROOTS = ["src/main/java", "src/main/kotlin", "src/commonMain/kotlin", "src/jvmMain/kotlin", "src", "."];

const MAX_REPORT_MEBIBYTES = 128;

interface ReadReport {
  stamp: string;
  writtenAt: number;
  content: CoverageReport | { damage: string };
}

const usualPlacesIn = (projects: readonly string[]): string[][] =>
  [...new Set([".", ...projects])].flatMap((project) =>
    USUAL_PLACES.map((places) => places.map((place) => joinPath(project, place))),
  );

/** Looks in the report's own project. A report of several has a file in whichever other one alone has it. */
function packageLocator(
  above: readonly string[],
  projects: readonly string[],
  has: (path: string) => boolean,
): (written: string) => string | undefined {
  const within = (folders: readonly string[], path: string): string[] =>
    folders.flatMap((folder) => PACKAGE_ROOTS.map((root) => joinPath(folder, root, path))).filter(has);
  return (written) => {
    const [own] = within(above, written);
    if (own !== undefined) return own;
    // Kotlin's folders may leave out the start of the package.
    const parts = written.split("/");
    const shortened = written.endsWith(".kt") ? parts.slice(1).map((_, index) => parts.slice(index + 1).join("/")) : [];
    const anywhere = new Set(within(projects, written));
    const sole = anywhere.size === 1 ? [...anywhere][0] : undefined;
    return sole ?? shortened.flatMap((path) => within(above, path))[0];
  };
}

export class CoverageReader {
  /** Where the last reading looked, whether or not a report was there. */
  places: readonly string[] = [];
  private reports = new Map<string, ReadReport>();

  constructor(private readonly root: string) {}

  /** Reads again only reports whose stat changed. `has` says whether a path is a file of the repository. */
  async read(input: {
    projects: readonly string[];
    configured: readonly string[];
    has(path: string): boolean;
  }): Promise<Coverage> {
    const { projects, configured } = input;
    const earlier = this.reports;
    this.reports = new Map();
    const choices = configured.length > 0 ? configured.map((path) => [path]) : usualPlacesIn(projects);
    this.places = choices.flat();
    const problems: Uncertainty[] = [];
    const sources = new Map<string, { hits: () => LineHits; writtenAt: number }[]>();
    // A configured report that does not exist yet is no fault: a fresh clone has none.
    for (const path of new Set(
      configured.length > 0
        ? configured
        : choices.flatMap((paths) => paths.find((each) => this.statOf(each)?.isFile()) ?? []),
    )) {
      const stats = this.statOf(path);
      if (stats === undefined) continue;
      const stamp = `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}`;
      const known = earlier.get(path);
      const report =
        known?.stamp === stamp ? known : { stamp, writtenAt: stats.mtimeMs, content: await this.parse(path, stats) };
      this.reports.set(path, report);
      if ("damage" in report.content) {
        const message = `The coverage report ${path} was skipped: ${report.content.damage}. Write it again, or delete it.`;
        problems.push({ kind: "coverage-unreadable", file: path, message });
        continue;
      }
      const has = (file: string): boolean => input.has(file);
      const locate = report.content.isByPackage
        ? packageLocator(this.foldersAbove(path), projects, has)
        : this.locator(path, report.content.sources, projects, has);
      for (const [written, hits] of report.content.files) {
        const file = locate(written);
        if (file !== undefined)
          sources.set(file, [...(sources.get(file) ?? []), { hits, writtenAt: report.writtenAt }]);
      }
    }

    const merged = new Map<string, LineHits | undefined>();
    const linesOf = (path: string): LineHits | undefined => {
      const reports = sources.get(path);
      if (reports === undefined || merged.has(path)) return merged.get(path);
      const modifiedAt = this.statOf(path)?.mtimeMs ?? Infinity;
      const fresh = reports.filter(({ writtenAt }) => modifiedAt <= writtenAt);
      const total: LineHits = new Map();
      for (const { hits } of fresh) for (const [line, count] of hits()) addHits(total, line, count);
      merged.set(path, fresh.length > 0 ? total : undefined);
      return merged.get(path);
    };
    return { linesOf, isEmpty: sources.size === 0, problems };
  }

  private statOf(path: string): Stats | undefined {
    try {
      return statSync(resolve(this.root, path), { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }

  private async parse(path: string, stats: Stats): Promise<ReadReport["content"]> {
    try {
      if (!stats.isFile()) return { damage: "it is not a file" };
      if (stats.size > MAX_REPORT_MEBIBYTES * 2 ** 20) return { damage: `it is over ${MAX_REPORT_MEBIBYTES} MiB` };
      return parseCoverage(decodeText(await readFile(resolve(this.root, path))));
    } catch (error) {
      return { damage: firstLineOf(error).replace(/\.$/, "") };
    }
  }

  private foldersAbove(report: string): string[] {
    return [...directoriesAbove(pathBelow(this.root, resolve(this.root, report)) ?? "_")];
  }

  /** A report names a file by an absolute path, from a folder above the report, or by its Go import path. */
  private locator(
    report: string,
    sources: readonly string[],
    projects: readonly string[],
    has: (path: string) => boolean,
  ): (written: string) => string | undefined {
    const bases = this.foldersAbove(report);
    let modules: { name: string; directory: string }[] | undefined;
    return (written) => {
      const paths = isAbsolute(written) ? [written] : [...sources.map((source) => join(source, written)), written];
      const candidates = paths.flatMap((path) => {
        const own = isAbsolute(path) ? pathBelow(this.root, path) : undefined;
        if (own !== undefined) return [own];
        if (!/^([A-Za-z]:)?[/\\]/.test(path)) return bases.map((base) => joinPath(base, path.replaceAll("\\", "/")));
        // Written in another checkout or a container: the longest ending that is a path from the report's folders.
        // A bare file name, or a file of a dependency, would match by accident.
        const parts = path.split(/[/\\]/);
        if (
          parts.some((part) => /^(node_modules|site-packages|\.cargo|usr)$/.test(part) && !path.startsWith("/usr/src/"))
        )
          return [];
        return parts.slice(1, -1).flatMap((_, start) => bases.map((base) => joinPath(base, ...parts.slice(start + 1))));
      });
      if (written.endsWith(".go")) {
        modules ??= this.goModules(projects);
        const owners = modules.filter(({ name }) => written.startsWith(`${name}/`));
        candidates.unshift(...owners.map(({ name, directory }) => joinPath(directory, written.slice(name.length + 1))));
      }
      return candidates.find(has);
    };
  }

  private goModules(projects: readonly string[]): { name: string; directory: string }[] {
    return projects
      .flatMap((directory) => {
        const text = textOf(contentOf(readBytes(join(this.root, directory, "go.mod"))));
        const name = parseDirectives(text ?? "")("module")[0]?.[0];
        return name === undefined ? [] : [{ name, directory }];
      })
      .sort((a, b) => b.name.length - a.name.length);
  }
}
