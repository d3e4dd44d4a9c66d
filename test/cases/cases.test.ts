import assert from "node:assert/strict";
import { type Analysis, Engine } from "../../server/src/engine/engine";
import { lensTitle } from "../../server/src/protocol/findings";
import { type Case, caseNames, readCase } from "../support/cases";
import { repositoryWith, write } from "../support/repository";

const set = (items: string[]) => [...new Set(items)].sort();
const site = ({ file, line }: { file: string; line: number }) => `${file}:${line}`;

function answersOf(analysis: Analysis, { edit, expect }: Case): Record<string, unknown> {
  const { report, findings } = analysis;
  const unedited = (files: string[]) => set(files.filter((file) => !(file in edit)));
  const bySubject = (key: string, answer: (found: ReturnType<Analysis["callers"]>["subjects"][number]) => unknown) =>
    Object.fromEntries(
      analysis
        .callers(Object.keys(expect[key] ?? {}))
        .subjects.map((found) => [found.subject, found.file ? answer(found) : found.verdict]),
    );
  const isSelected = (path: string) => report.tests.files.some(({ file }) => file === path);
  const sites = (key: string, possible: boolean) =>
    bySubject(key, ({ callers }) => set(callers!.filter(({ edge }) => (edge === "possible") === possible).map(site)));
  return {
    functions: set(
      report.changed
        .filter((each) => each.kind === "function" && each.change !== "added" && !each.test)
        .map(({ name }) => name),
    ),
    changed: set(report.changed.map(({ change, name }) => `${change} ${name}`)),
    callers: unedited(report.structural.direct.filter(({ exposure }) => exposure === "calls").map(({ file }) => file)),
    unprotected: unedited(report.structural.unprotected),
    warned: unedited(
      findings
        .filter(({ code, severity }) => code === "unprotected-caller" && severity === "warning")
        .map(({ file }) => file),
    ),
    tests: report.tests.kind === "all" ? "ALL" : set(report.tests.files.map(({ file }) => file)),
    cases: set(
      report.tests.files.flatMap(({ file, cases }) => (cases ?? [{ name: "*" }]).map(({ name }) => `${file}:${name}`)),
    ),
    projects: report.projects.affected,
    broken: set(report.broken.map(site)),
    uncertainties: set(report.trust.uncertainties.map(({ kind }) => kind)),
    lens: bySubject("lens", ({ file, line, name }) => {
      const lens = analysis.lenses(file!)?.find((each) => each.line === line && each.name === name);
      return lens && lensTitle({ ...lens, possible: 0 });
    }),
    sites: sites("sites", false),
    possible: sites("possible", true),
    selects: Array.isArray(expect.selects)
      ? set(expect.selects.filter(isSelected))
      : bySubject("selects", ({ tests }) => set(tests!.files.map(({ file }) => file))),
    skips: set(((expect.skips ?? []) as string[]).filter((file) => !isSelected(file))),
    tested: bySubject("tested", ({ tested }) => tested),
    verified: report.trust.fully_verified,
  };
}

const sorted = (value: unknown): unknown =>
  Array.isArray(value)
    ? set(value)
    : typeof value === "object"
      ? Object.fromEntries(Object.entries(value!).map(([key, inner]) => [key, sorted(inner)]))
      : value;

function check(analysis: Analysis, sample: Case) {
  const mayBreak = analysis.report.changed.some(({ change }) => change === "removed" || change === "signature");
  const { unprotected } = sample.expect;
  const { unfinished: _, ...wanted } = sample.expect;
  const expected = sorted({
    ...(unprotected ? { warned: unprotected } : {}),
    ...(mayBreak ? {} : { broken: [] }),
    ...wanted,
  }) as object;
  const answers = answersOf(analysis, sample);
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, answers[key]])), expected);
}

describe("cases", () => {
  for (const name of caseNames()) {
    it(name.replace(".txtar", ""), async () => {
      const sample = readCase(name);
      const root = repositoryWith(sample.base);
      const engines = [await Engine.open(root), await Engine.open(root, { trusted: false })];
      const [typing, cold] = engines as [Engine, Engine];
      const analyse = (engine: Engine) => engine.analyse({ history: "skip" });
      try {
        // Typed into buffers on top of a warm index, then saved and read from nothing with the embedded git.
        assert.deepEqual((await analyse(typing)).findings, []);
        write(root, Object.fromEntries(sample.remove.map((path) => [path, null])));
        typing.refresh();
        for (const [path, text] of Object.entries(sample.edit)) typing.setBuffer(path, text);
        const typed = await analyse(typing);
        check(typed, sample);

        if (sample.expect.unfinished) {
          for (const [path, text] of Object.entries(sample.edit))
            typing.setBuffer(path, text + (sample.expect.unfinished as string));
          check(await analyse(typing), sample);
        }

        write(root, sample.edit);
        const saved = await analyse(cold);
        check(saved, sample);
        assert.deepEqual({ ...typed.report, fingerprint: "" }, { ...saved.report, fingerprint: "" });
        assert.deepEqual(typed.findings, saved.findings);
      } finally {
        await Promise.all(engines.map((engine) => engine.dispose()));
      }
    });
  }
});
