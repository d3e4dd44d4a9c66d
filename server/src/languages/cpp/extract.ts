// The facts of a C or C++ file. Nothing is preprocessed: every branch of a conditional is read.
import type { Facts } from "../../facts/facts";
import { parserFor } from "../../syntax/parser";
import type { TokenRules } from "../../syntax/token-hash";
import type { Source } from "../language";
import { declarations } from "./declarations";
import { canonicalText } from "./macros";
import { read } from "./masks";
import { Walk } from "./walk";

const TOKEN_RULES: TokenRules = {
  redundant: new Set([",", ";", "(", ")", "\n"]),
  transparent: new Set(["parenthesized_expression"]),
  canonical: { preproc_arg: canonicalText },
};

export function extract({ text, extension, isCompared }: Source): Facts {
  const { tree, hidden } = read(parserFor("cpp"), text, extension === ".c");
  const w = new Walk(text, extension);
  // An edit to what is masked must still count as a change.
  for (const [piece, start] of hidden) w.directive({ start, end: start }, piece);
  declarations(w, tree.root);
  return w.finish(tree, isCompared && TOKEN_RULES);
}
