// The facts of a Rust file.
import type { Facts } from "../../facts/facts";
import { parserFor } from "../../syntax/parser";
import type { TokenRules } from "../../syntax/token-hash";
import { blank } from "../blank";
import type { Source } from "../language";
import { type Mask, parseWithMasks } from "../masks";
import { docTests } from "./doc-tests";
import { items } from "./items";
import { noteTestCases } from "./test-cases";
import { Walk } from "./walk";

/** rustfmt adds and removes trailing commas, and the braces around a closure's body or a match arm. */
const TOKEN_RULES: TokenRules = {
  redundant: new Set([","]),
  transparent: new Set(["parenthesized_expression", "block", "empty_statement"]),
  canonical: { string_content: (node) => node.text.replaceAll("\r\n", "\n") },
};

const MASKS: Mask[] = [
  // unsafe extern "C" { safe fn sqrt(x: f64) -> f64; unsafe static ERRNO: i32; }
  [/\bunsafe(?=\s+extern\s*(?:"[\w-]+"\s*)?\{|\s+static\s)|\bsafe(?=\s+(?:fn|static)\s)/g, blank],
];

export function extract({ text, isCompared }: Source): Facts {
  const parse = parserFor("rust");
  const w = new Walk(text, parse);
  const tree = parseWithMasks(w, parse, MASKS);
  items(w, tree.root.children);
  noteTestCases(w, tree.root, docTests(w, tree));
  return w.finish(tree, isCompared && TOKEN_RULES);
}
