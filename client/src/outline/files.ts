// The sections of source files: those that the change reaches, and those that only use a changed file otherwise.
import type { Dependent, Report } from "../../../server/src/protocol/protocol";
import { fileRow, listed, paged, type Row, section } from "./row";

const PROTECTIONS: Record<Dependent["protection"], string> = {
  direct: "has tests",
  named: "has a test of its name",
  users: "tested through its users",
  none: "no tests",
};

const EXPOSURES: Record<Dependent["exposure"], string> = {
  calls: "It is part of the change itself.",
  refers: "It refers to a changed file, with no sure call of the change.",
  elsewhere: "It uses other parts of a changed file.",
};

export function filesSections({ structural: { direct, reach, radius, uses } }: Report): Row[] {
  const lines = new Map(uses.map(({ file, line }) => [file, line]));
  const distances = new Map(reach.flatMap(({ distance, files }) => files.map((file) => [file, distance] as const)));
  const rowOf = (file: string, dependent?: Dependent): Row => {
    const distance = distances.get(file);
    const { protection, exposure = "elsewhere", entry_point, calls = [] } = dependent ?? {};
    const further = `It calls code that leads to the change, at distance ${distance}.`;
    return {
      ...fileRow(file),
      line: lines.get(file),
      mark: protection === "none" && !entry_point && exposure === "calls" ? "untested" : "file",
      detail: listed(
        distance !== undefined && exposure !== "calls" && `distance ${distance}`,
        entry_point ? "entry point" : protection && PROTECTIONS[protection],
      ),
      explanation: calls.length > 0 ? `It calls ${calls.join(", ")}.` : distance ? further : EXPOSURES[exposure],
    };
  };

  // Direct callers are least protected first.
  const dependents = new Map(direct.map((dependent) => [dependent.file, dependent]));
  const callers = direct.filter(({ file, exposure }) => exposure === "calls" && distances.has(file));
  const reached = [...new Set([...callers.map(({ file }) => file), ...distances.keys()])];
  const others = direct.filter(({ file }) => !distances.has(file));
  return [
    ...section(
      "Files reached",
      `${radius.files} of ${radius.source_files}`,
      paged(reached, (file) => rowOf(file, dependents.get(file))),
      { expanded: false, explanation: "Unchanged source files from which a chain of sure calls leads to the change." },
    ),
    ...section(
      "Other users of changed files",
      String(others.length),
      paged(others, (dependent) => rowOf(dependent.file, dependent)),
      {
        expanded: false,
        explanation: "They use a changed file, but no sure call leads to the change, or they changed too.",
      },
    ),
  ];
}
