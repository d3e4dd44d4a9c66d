// The hover on a changed function or a flagged call: how the change gets here, and which test does.
import { type Hover, MarkupKind, type Position } from "vscode-languageserver";
import type { Analysis, Explanation } from "../engine/engine";
import type { Span } from "../protocol/findings";
import type { Place } from "../protocol/report";
import { stepName } from "../protocol/wording";
import { rangeOf } from "./locations";
import { escapeMarkdown } from "./markdown";
import type { Located } from "./workspace";

/** Longer chains lose their middle. */
const MOST_STEPS = 7;

interface Style {
  label(text: string): string;
  place(place: Place, text: string): string;
}

function chain(places: Place[], style: Style, isTest: boolean): string {
  const steps = places.map((place, index) => style.place(place, isTest && index === 0 ? place.file : stepName(place)));
  const skipped = steps.length - MOST_STEPS + 1;
  if (skipped > 1) steps.splice(3, skipped, `… ${skipped} more …`);
  return steps.join(" → ");
}

function paragraphs({ function: here, fromChange, fromTest }: Explanation, style: Style): string[] {
  const name = style.place(here, stepName(here));
  const change =
    fromChange.length > 1
      ? `${style.label("From the change:")} ${chain(fromChange, style, false)}`
      : fromChange.length === 1 && `${style.label("Changed:")} ${name}`;
  const test =
    fromTest.length > 0
      ? `${style.label("Nearest test:")} ${chain(fromTest, style, true)}`
      : `${style.label("No test reaches")} ${name}`;
  return change ? [change, test] : [test];
}

export function hoverAt(analysis: Analysis, { session, file }: Located, position: Position): Hover | null {
  const covers = ({ line, column, length }: Span): boolean =>
    line === position.line + 1 && column <= position.character && position.character <= column + length;
  const { settings, capabilities } = session.client;
  const span =
    analysis.findings.find(
      (finding) =>
        finding.file === file && covers(finding) && (settings.severity !== "off" || finding.code === "broken-call"),
    ) ?? analysis.lenses(file)?.find((lens) => lens.changed && covers(lens));
  const explanation = span && analysis.explain(file, span.line);
  if (!span || !explanation) return null;

  const markdown = capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown);
  const style: Style = markdown
    ? {
        label: (text) => `**${text}**`,
        place: (place, text) => {
          const target = session.locations
            .uriOf(place.file)
            .replace(/[()<>]/g, (c) => `%${c.charCodeAt(0).toString(16)}`);
          return `[${escapeMarkdown(text)}](${target}#L${place.line})`;
        },
      }
    : { label: (text) => text, place: (_, text) => text };
  const value = paragraphs(explanation, style).join("\n\n");
  return { range: rangeOf(span), contents: { kind: markdown ? MarkupKind.Markdown : MarkupKind.PlainText, value } };
}
