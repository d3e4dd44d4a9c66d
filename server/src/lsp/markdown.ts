import { printable } from "../protocol/wording";

/** Keeps a name from the repository plain text, whatever Markdown, HTML or icon syntax it holds. */
export function escapeMarkdown(text: string): string {
  return printable(text).replace(/[\\`*_[\]()<>&!#|~$]/g, "\\$&");
}
