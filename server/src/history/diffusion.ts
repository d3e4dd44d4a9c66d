// How spread a change is, by the measures of Kamei et al.
import { directoryOf } from "../base/paths";
import type { Diffusion } from "../protocol/report";
import type { FileChange } from "../repository/types";
import { isGenerated } from "./generated-files";

export function measureDiffusion(changes: readonly FileChange[]): Diffusion {
  const counted = changes.filter(({ path }) => !isGenerated(path));
  return {
    files: counted.length,
    directories: new Set(counted.map(({ path }) => directoryOf(path))).size,
    subsystems: new Set(counted.map(({ path }) => path.slice(0, path.indexOf("/") + 1))).size,
    lines_added: sum(counted.map(({ linesAdded }) => linesAdded)),
    lines_deleted: sum(counted.map(({ linesDeleted }) => linesDeleted)),
    entropy: normalisedEntropy(counted.map(({ linesAdded, linesDeleted }) => linesAdded + linesDeleted)),
    generated_ignored: changes.length - counted.length,
  };
}

/** Over the files that have modified lines: a binary file or a pure rename says nothing of how those are spread. */
function normalisedEntropy(lines: number[]): number {
  const amounts = lines.filter((amount) => amount > 0);
  if (amounts.length < 2) return 0;
  const total = sum(amounts);
  const entropy = -sum(amounts.map((amount) => (amount / total) * Math.log2(amount / total)));
  // Rounded, so that the last bits of a logarithm never differ between machines.
  return Number((entropy / Math.log2(amounts.length)).toFixed(4));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
