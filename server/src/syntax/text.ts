// Strings whose text a channel may need as a key: a URL that is kept in a constant, a field or a helper.
import { ROUTE_NAME, RUNTIME_TEXT } from "../facts/channels";
import { Op } from "../facts/facts";
import { Expression, NONE, UNKNOWN } from "./expressions";

const LONGEST_TEXT = 300;

/** A string made of literal and computed pieces. `type` is what it is for every other purpose. */
export function textOf(pieces: readonly (string | Expression)[], type = UNKNOWN): Expression {
  const template = pieces.map((piece) => (typeof piece === "string" ? piece : RUNTIME_TEXT)).join("");
  return new Expression(
    Op.Text,
    template,
    type,
    pieces.filter((piece) => typeof piece !== "string"),
  );
}

export const literal = (text: string): Expression => new Expression(Op.Text, text, UNKNOWN);
export const argument = (name: string, position: number): Expression =>
  new Expression(Op.Argument, name, undefined, NONE, position);

export const isText = ({ op }: Expression): boolean => op === Op.Text;

/** Whether a parameter of the function around it is a part of the text. */
export const dependsOnArgument = ({ op, list }: Expression): boolean =>
  op === Op.Argument || (op === Op.Text && list.some(dependsOnArgument));

/** Other strings keep no text, so that facts stay small and editing one changes no shape. */
export const mayBePath = (text: string): boolean =>
  text.length < LONGEST_TEXT && (text.includes("/") || text.startsWith(ROUTE_NAME)) && !/^[^?]*[\s<>\\]/.test(text);

/** Whether a variable so named is likely to hold a path, or a part of one. */
export const isNamedLikePath = (name: string): boolean => /url|uri|path|prefix|route|endpoint|href/i.test(name);
