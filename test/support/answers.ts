import type { Engine } from "../../server/src/engine/engine";

/** All that an engine says about the change and about the functions in `paths`. */
export async function everythingFrom(engine: Engine, paths: Iterable<string>) {
  const analysis = await engine.analyse({ history: "skip" });
  const lenses = [...paths].sort().map((path) => analysis.lenses(path));
  const subjects = lenses.flatMap((each) => each ?? []).map(({ file, line }) => `${file}:${line}`);
  return { report: analysis.report, findings: analysis.findings, lenses, callers: analysis.callers(subjects) };
}
