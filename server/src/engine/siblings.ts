// Follows seams into sibling checkouts: each is read by an engine of its own, and only when a seam leads there.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { UserError } from "../base/errors";
import { joinPath } from "../base/paths";
import type { Analysis } from "../impact/analysis";
import type { SourceParts } from "../impact/impact";
import { type CrossedSeam, pathIn } from "../impact/seams";
import { nearestFirst } from "../impact/test-order";
import type { Place, ReachedCaller, TestCommand, Tests, Trust } from "../protocol/report";
import type { AnalysisRequest } from "./requests";

export interface Checkout {
  readonly root: string;
  analyse(request: AnalysisRequest): Promise<Analysis>;
  refresh(): void;
  dispose(): Promise<void>;
}

const withSlashes = (path: string): string => path.replaceAll("\\", "/");

export class Siblings {
  private readonly checkouts = new Map<string, Checkout>();
  /** Of the siblings that the last change led to, by their path from our root. */
  private readonly analyses = new Map<string, Analysis>();

  constructor(
    private readonly root: string,
    private readonly open: (directory: string) => Promise<Checkout>,
  ) {}

  /** `own` with the callers and tests of each consumer, or with an uncertainty where they cannot be found. */
  async widen(own: SourceParts, seams: readonly CrossedSeam[]): Promise<SourceParts> {
    let parts = own;
    this.analyses.clear();
    for (const { provider, consumer } of seams) {
      try {
        parts = await this.follow(parts, provider, consumer);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        parts = { ...parts, trust: withUnresolved(parts.trust, consumer, error.message) };
      }
    }
    return parts;
  }

  private async follow(parts: SourceParts, provider: Place, consumer: string): Promise<SourceParts> {
    const written = resolve(this.root, pathIn(consumer));
    if (!existsSync(written)) throw new UserError("there is no such file");
    const file = realpathSync(written);
    const checkout = this.checkouts.get(dirname(file)) ?? (await this.open(dirname(file)));
    this.checkouts.set(dirname(file), checkout);
    const path = withSlashes(relative(checkout.root, file));
    const home = withSlashes(relative(this.root, join(written, ...path.split("/").map(() => ".."))));
    const analysis = await checkout.analyse({ history: "skip" });
    this.analyses.set(home, analysis);
    const name = consumer.slice(pathIn(consumer).length);
    const subjects = name ? [path + name] : (analysis.lenses(path) ?? []).map(({ line }) => `${path}:${line}`);
    const answers = analysis.callers(subjects).subjects.filter(({ tests }) => tests);
    if (answers.length === 0) throw new UserError("no such function was found in it");
    const callers = answers.map(({ line, name: own, tested }): ReachedCaller => ({
      file: joinPath(home, path),
      line: line!,
      name: own!,
      edge: "exact",
      test: false,
      tested: tested!,
      name_line: line!,
      calls: provider.name,
      calls_file: provider.file,
      calls_line: provider.line,
      distance: 1,
      origins: [],
      seam: true,
    }));
    return {
      ...parts,
      callers: [...parts.callers, ...callers],
      tests: answers.reduce((all, { tests }) => merged(all, tests!, home, provider), parts.tests),
    };
  }

  /** Has `analysis` also plan the tests that its Report lists in siblings, each with that sibling's own runners. */
  planningFor(analysis: Analysis): Analysis {
    const planOwn = analysis.planTests.bind(analysis);
    const planTests: Analysis["planTests"] = (choice, tests = analysis.report.tests.files) => [
      ...planOwn(choice, tests),
      ...[...this.analyses].flatMap(([home, sibling]) => {
        const inside = <T extends { file: string }>(items: readonly T[]): T[] =>
          items.flatMap((item) =>
            item.file.startsWith(`${home}/`) ? { ...item, file: item.file.slice(home.length + 1) } : [],
          );
        const plans = sibling.planTests({ ...choice, only: choice.only && inside(choice.only) }, inside(tests));
        return plans.map((plan) => ({ ...plan, home }));
      }),
    ];
    return Object.assign(analysis, { planTests });
  }

  refresh(): void {
    for (const checkout of this.checkouts.values()) checkout.refresh();
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.checkouts.values()].map((checkout) => checkout.dispose()));
  }
}

function withUnresolved(trust: Trust, consumer: string, problem: string): Trust {
  const message = `The seam's consumer ${consumer} cannot be followed: ${problem}. Check it out beside this repository, or run its tests yourself.`;
  return {
    ...trust,
    coverage: trust.coverage === "full" ? "partial" : trust.coverage,
    fully_verified: false,
    uncertainties: [...trust.uncertainties, { kind: "seam-unresolved", file: pathIn(consumer), message }],
  };
}

function merged(own: Tests, other: Tests, home: string, provider: Place): Tests {
  const moved = <T extends { file: string }>(item: T): T => ({ ...item, file: joinPath(home, item.file) });
  const started = (command: TestCommand): TestCommand => ({ ...command, cwd: joinPath(home, command.cwd) });
  const added = other.files
    .map((test) => ({ ...moved(test), basis: "seam" as const, proof: [...test.proof.map(moved), provider] }))
    .filter((test) => !own.files.some(({ file }) => file === test.file));
  if (added.length === 0) return own;
  return {
    ...own,
    files: nearestFirst([...own.files, ...added]),
    commands: [...own.commands, ...other.commands.map(started)],
    ...(other.browser_commands && {
      browser_commands: [...(own.browser_commands ?? []), ...other.browser_commands.map(started)],
    }),
    without_runner: [...new Set([...own.without_runner, ...other.without_runner.map((file) => joinPath(home, file))])],
    total: own.total + added.length,
  };
}
