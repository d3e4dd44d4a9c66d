// Lays a document out as GitHub's Markdown. Nothing from the repository can become markup, a link or a mention.
import { printable } from "../protocol/wording";
import type { Document, Listing, Paragraph, Phrase } from "./document";

const ZERO_WIDTH_SPACE = "&#8203;";

export function toMarkdown({ title, summary, sections }: Document): string {
  const parts = [`## ${prose(title)}`, ...summary.map(paragraph)];
  for (const section of sections) {
    const body = section.blocks.map((block) => ("rows" in block ? table(block) : paragraph(block)));
    if (section.folded) parts.push(`<details><summary>${prose(section.title)}</summary>`, ...body, "</details>");
    else parts.push(`### ${prose(section.title)}`, ...body);
  }
  return `${parts.join("\n\n")}\n`;
}

function paragraph({ phrases }: Paragraph): string {
  return phrases.map(inline).join("");
}

function table({ columns, rows }: Listing): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  // A pipe ends a cell even inside a code span, unless it is escaped; prose has had its pipes escaped already.
  const cell = (phrase: Phrase): string =>
    typeof phrase === "string" ? prose(phrase) : inline(phrase).replace(/\\*\|/g, "\\|");
  return [line(columns), line(columns.map(() => "---")), ...rows.map((row) => line(row.map(cell)))].join("\n");
}

function inline(phrase: Phrase): string {
  if (typeof phrase === "string") return prose(phrase);
  const text = printable(phrase.name);
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = /^[` ]|[` ]$/.test(text) ? " " : "";
  return text === "" ? "" : fence + padding + text + padding + fence;
}

function prose(text: string): string {
  // An escape does not stop GitHub from linking a mention, a reference or an address; an invisible space does.
  return printable(text).replace(/[\\`*_[\]<>|~&$]|[@#](?=\w)|:(?=\/\/)|(?<=\bwww)\./gi, (character) =>
    "@#:.".includes(character) ? character + ZERO_WIDTH_SPACE : `\\${character}`,
  );
}
