// What an answer about callers says to people.
import type { CallersAnswer, SubjectAnswer } from "../protocol/report";
import { callerStatus, count, NOT_SAFE_TO_DELETE } from "../protocol/wording";
import { type Document, list, name, place, say, type Section, warn } from "./document";
import { describeTrust, uncertainties } from "./sections";

export function describeCallers({ subjects, trust }: CallersAnswer): Document {
  const sections = subjects.map((answer): Section => ({ title: titleOf(answer), blocks: blocksOf(answer) }));
  const doubts = trust.uncertainties.length > 0 ? [uncertainties(trust, 20)] : [];
  return { title: "Callers", summary: [describeTrust(trust)], sections: [...sections, ...doubts] };
}

function titleOf({ subject, name: found, file, line }: SubjectAnswer): string {
  return found === undefined ? subject : `${found} (${file}:${line})`;
}

function blocksOf({ verdict, candidates = [], callers = [], tested, tests }: SubjectAnswer): Section["blocks"] {
  const choices = candidates.map((candidate) => say(name(candidate)));
  if (verdict === "ambiguous") return [warn("Ambiguous; name one of these:"), ...choices];
  if (verdict === "not-found")
    return [warn("Not found; a subject is file:line, file:name, name or Type.method."), ...choices];

  const isTransitive = callers.some(({ distance }) => distance !== undefined);
  const rows = callers.map((call) => [
    place(call),
    name(call.name),
    ...(isTransitive ? [name(call.calls ?? ""), String(call.distance)] : []),
    callerStatus(call),
  ]);
  const inTests = callers.filter(({ test }) => test).length;
  const verdicts = {
    referenced: say(`${count(callers.length, "use")}, ${inTests} in test code.`),
    "no-static-callers": say(NOT_SAFE_TO_DELETE),
    unverified: warn("Unverified: its callers could not all be looked for."),
  };
  const selection = tests === undefined ? "" : `; an edit to it selects ${count(tests.files.length, "test file")}`;
  return [
    verdicts[verdict],
    ...list(["Call", "In", ...(isTransitive ? ["Of", "Distance"] : []), "Status"], rows, Infinity),
    ...(tested === undefined ? [] : [say(`${tested ? "A test reaches it" : "No test reaches it"}${selection}.`)]),
  ];
}
