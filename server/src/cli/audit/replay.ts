// Scores past commits: with its edits to tests withheld, would each have selected the tests that its author changed?
// That is a proxy. An author may change a test for another reason, and need not change every test that matters.
import { UserError } from "../../base/errors";
import type { Trust } from "../../protocol/report";
import { count } from "../../protocol/wording";
import { git } from "../git";
import { note } from "../output";
import type { Session } from "../session";

interface ReplayedCommit {
  commit: string;
  subject: string;
  /** Anything but "targeted" counts as a fallback: one project may well hold every test. */
  fallback: Trust["fallback"];
  selected: number;
  total: number;
  /** The test files that the author changed; none if nothing else was changed that a test could reach. */
  expected: string[];
  missed: string[];
}

export interface Replay {
  schema: 1;
  commits: ReplayedCommit[];
  /** The next four leave out commits that fell back, which would flatter recall. A share of nothing is null. */
  expected: number;
  found: number;
  recall: number | null;
  mean_selection: number | null;
  fallback_rate: number;
}

export async function replay(amount: number, session: Session): Promise<Replay> {
  const { engine, request } = session;
  if (request.source?.kind !== "uncommitted")
    throw new UserError("--replay takes the last commits of HEAD, so it cannot be given another change");
  const log = await git(engine.root, [
    "rev-list",
    "--first-parent",
    `--max-count=${amount}`,
    "--format=%P%x00%s",
    "HEAD",
    "--",
  ]);
  // The first commit, and that at which a shallow clone was cut, have no parent to compare with.
  const entries = [...(log ?? "").matchAll(/^commit (\w+)\n(\w+)[ \w]*\0(.*)/gm)];
  if (entries.length === 0) throw new UserError("--replay needs the git program, and a commit that has a parent");
  if (entries.length < amount) note(`this clone has only ${count(entries.length, "commit")} to replay`);

  const commits: ReplayedCommit[] = [];
  for (const [, commit = "", parent = "", subject = ""] of entries) {
    const source = { kind: "exact", base: parent, until: commit } as const;
    const listing = await git(engine.root, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", parent, commit]);
    if (listing === undefined) throw new UserError(`commit ${commit} cannot be read; fetch it, or replay fewer`);
    const testFiles = new Set((await session.analyse({ source })).testFiles);
    const edited = listing.split("\0").filter((path) => testFiles.has(path));
    const withheld = edited.map((path) => path.replace(/[\\()[\]{}*?!+@|]/g, "\\$&"));
    const { tests, projects, changed, trust } = (
      await session.analyse({ source, ignore: [...(request.ignore ?? []), ...withheld] })
    ).report;
    const selected = new Set(tests.files.map(({ file }) => file));
    const expected = projects.affected.length + changed.length > 0 ? edited : [];
    const missed = expected.filter((file) => !selected.has(file));
    commits.push({
      commit,
      subject,
      fallback: trust.fallback,
      selected: selected.size,
      total: tests.total,
      expected,
      missed,
    });
  }

  const narrowed = commits.filter(({ fallback }) => fallback === "targeted");
  const sum = (measure: (commit: ReplayedCommit) => number): number =>
    narrowed.reduce((total, commit) => total + measure(commit), 0);
  const expected = sum((commit) => commit.expected.length);
  const found = expected - sum((commit) => commit.missed.length);
  return {
    schema: 1,
    commits,
    expected,
    found,
    recall: expected === 0 ? null : found / expected,
    mean_selection:
      narrowed.length === 0 ? null : sum(({ selected, total }) => selected / (total || 1)) / narrowed.length,
    fallback_rate: (commits.length - narrowed.length) / commits.length,
  };
}

export function describeReplay({ commits, expected, found, recall, mean_selection, fallback_rate }: Replay): string[] {
  const percent = (share: number | null): string => (share === null ? "n/a" : `${(100 * share).toFixed(1)}%`);
  const fallbacks = commits.filter(({ fallback }) => fallback !== "targeted").length;
  return [
    ...commits.flatMap(({ commit, fallback, selected, total, subject, missed }) => [
      `${commit.slice(0, 8)}  ${(fallback === "targeted" ? `${selected}/${total}` : "fell back").padStart(9)}  ${subject}`,
      ...missed.map((file) => `${" ".repeat(21)}missed ${file}`),
    ]),
    "",
    `Recall: ${found} of ${count(expected, "test file")} that authors changed (${percent(recall)}), in commits that were narrowed`,
    `Mean selection: ${percent(mean_selection)} of the suite, in commits that were narrowed`,
    `Fallback rate: ${fallbacks} of ${count(commits.length, "commit")} (${percent(fallback_rate)})`,
  ];
}
