// The section of broken calls: each cause once, and under it the functions whose calls it breaks.
import { type BrokenCall, count, type Report, TOP_LEVEL } from "../../../server/src/protocol/protocol";
import { labelOf, nameKeyOf } from "./reach";
import { paged, type Row, section } from "./row";

function callRow(call: BrokenCall): Row {
  const { file, line, name, calls, reason } = call;
  return {
    key: nameKeyOf(call),
    mark: "broken",
    label: labelOf(call),
    namesFile: name === TOP_LEVEL,
    detail: name === TOP_LEVEL ? `line ${line}` : undefined,
    explanation: `It uses ${calls}: ${reason}.`,
    file,
    line,
  };
}

export function brokenSection({ broken }: Report): Row[] {
  const byCause = new Map<string, BrokenCall[]>();
  for (const call of broken) {
    const key = `${call.calls_file}\0${call.calls}\0${call.reason}`;
    if (!byCause.has(key)) byCause.set(key, []);
    byCause.get(key)?.push(call);
  }
  const rows = paged([...byCause], ([key, calls]): Row => {
    const { calls: label, reason } = calls[0]!;
    return {
      key,
      mark: "function",
      label,
      detail: `${count(calls.length, "use")}: ${reason}`,
      explanation: `The change breaks ${count(calls.length, "use")} of ${label}: ${reason}.`,
      expanded: true,
      children: () => paged(calls, callRow),
    };
  });
  return section("Broken calls", String(broken.length), rows);
}
