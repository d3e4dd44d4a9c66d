// Lays a document out for a terminal. A name is never cut or wrapped, so that it can be clicked and copied.
import { printable } from "../protocol/wording";
import type { Document, Listing, Paragraph, Phrase } from "./document";

export interface TerminalOptions {
  width?: number;
  colour?: boolean;
}

const INDENT = "  ";
const GAP = "  ";
const STYLES = { bold: "1", dim: "2", alarm: "1;31", caution: "33" };
const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}]/gu;

const textOf = (phrase: Phrase): string => printable(typeof phrase === "string" ? phrase : phrase.name);
const widthOf = (text: string): number => text.replace(WIDE, "__").replace(/\p{M}/gu, "").length;

export function toTerminal(document: Document, { width = 100, colour = false }: TerminalOptions): string {
  const styled = (style: keyof typeof STYLES, text: string): string =>
    colour ? `\u001b[${STYLES[style]}m${text}\u001b[0m` : text;
  const paragraph = ({ phrases, alarming }: Paragraph, indent: string): string[] =>
    wrap(phrases, width, indent).map((line) => (alarming ? styled("caution", line) : line));

  const lines = wrap([document.title], width, "").map((line) => styled("bold", line));
  lines.push(...document.summary.flatMap((block) => paragraph(block, "")));
  for (const { title, alarming, blocks } of document.sections) {
    lines.push("", styled(alarming ? "alarm" : "bold", printable(title)));
    for (const block of blocks) {
      const laidOut =
        "rows" in block ? tabulate(block, width, (text) => styled("dim", text)) : paragraph(block, INDENT);
      for (const line of laidOut) lines.push(line);
    }
  }
  return `${lines.join("\n")}\n`;
}

function wrap(phrases: readonly Phrase[], width: number, indent: string): string[] {
  // Names hold no control character once printable, so one can mark the spaces at which a line may break.
  const marked = phrases.map((phrase) =>
    typeof phrase === "string" ? textOf(phrase).replaceAll(" ", "\n") : textOf(phrase),
  );
  const [first, ...words] = marked.join("").split("\n");
  const lines = [indent + first];
  for (const word of words) {
    if (widthOf(`${lines.at(-1)} ${word}`) <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(indent + INDENT + word);
  }
  return lines.map((line) => line.trimEnd());
}

/** In columns where they fit; otherwise each row's first cell on a line, and the others under it with their labels. */
function tabulate({ columns, rows }: Listing, width: number, heading: (text: string) => string): string[] {
  const cells = rows.map((row) => row.map(textOf));
  const used = [...columns.keys()].filter((column) => cells.some((row) => row[column] !== ""));
  const widths = columns.map((label, column) =>
    cells.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? "")), label.length),
  );
  const line = (row: readonly string[]): string =>
    (
      INDENT + used.map((column) => row[column] + " ".repeat(widths[column]! - widthOf(row[column] ?? ""))).join(GAP)
    ).trimEnd();
  const lines = cells.map(line);
  if ([line(columns), ...lines].every((text) => widthOf(text) <= width)) return [heading(line(columns)), ...lines];

  return rows.flatMap(([first = "", ...others]) => {
    const details = others.flatMap((cell, index): Phrase[] => {
      const label = columns[index + 1]!.toLowerCase();
      return textOf(cell) === "" ? [] : ["; ", label === "" ? "" : `${label}: `, cell];
    });
    return [INDENT + textOf(first), ...wrap(details.slice(1), width, INDENT + INDENT)];
  });
}
