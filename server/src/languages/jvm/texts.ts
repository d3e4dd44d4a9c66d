// Strings and annotations of Java and Kotlin, read from their text so that frameworks need not know either grammar.
// Nothing here reports a reference.
import { Kind } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import { call, dotted, type Expression, UNKNOWN } from "../../syntax/expressions";
import { argument, mayBePath, textOf } from "../../syntax/text";
import { type JvmWalk, STRING } from "./walk";

const LONGEST_TEXT = 400;
const KOTLIN_SUBSTITUTION = /\$\{([^}]*)\}|\$(\w+)/;

/** Splits at each `separator` that lies outside strings and brackets. */
export function splitOutside(text: string, separator: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:\\.|[^"\\])*"|[^]/g)) {
    depth += "([{".includes(token) ? 1 : ")]}".includes(token) ? -1 : 0;
    if (depth === 0 && token === separator) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function nameIn(w: JvmWalk, name: string): Expression {
  const position = w.owner.kind === Kind.Function ? w.owner.parameters.findIndex((each) => each.name === name) : -1;
  // The parameters of a test, unlike a helper's, come from the runner.
  const isHelpers =
    position >= 0 &&
    w.functionDepth === 1 &&
    !w.annotated.some(({ draft, annotations }) => draft === w.owner && annotations.length > 0);
  return isHelpers ? argument(name, position) : dotted(name.replace(/^this\./, ""), (first) => w.name(first));
}

function piecesOf(w: JvmWalk, text: string): (string | Expression)[] {
  const sides = splitOutside(text, "+");
  if (sides.length > 1) return sides.flatMap((side) => piecesOf(w, side));
  const content = /^(?:String\.format\(\s*|URI\.create\(\s*)?"((?:\\.|[^"\\])*)"/.exec(text)?.[1];
  if (content !== undefined)
    return content
      .split(KOTLIN_SUBSTITUTION)
      .flatMap((part, at) => (at % 3 === 0 ? [part] : part === undefined ? [] : piecesOf(w, part)));
  if (/^\d+$/.test(text)) return [text];
  if (/^[\w.]+$/.test(text)) return [nameIn(w, text)];
  const [, callee, given] = /^(\w+)\(([^]*)\)$/.exec(text) ?? [];
  return [
    callee
      ? call(
          w.name(methodKey(callee)),
          splitOutside(given!, ",").map((each) => textIn(w, each)),
        )
      : UNKNOWN,
  ];
}

/** Any expression, as a text. */
export const textIn = (w: JvmWalk, text: string): Expression =>
  textOf(text.length < LONGEST_TEXT ? piecesOf(w, text) : [UNKNOWN], STRING);

/** A string with a slash, or one that is put together from such a string. */
export const looksLikePath = (text: string | undefined): text is string =>
  text !== undefined &&
  text.length < LONGEST_TEXT &&
  text.includes("/") &&
  splitOutside(text, "+").some((side) =>
    mayBePath(/^(?:String\.format\(\s*)?"([^"]*)"($|,|\.formatted\()/.exec(side)?.[1] ?? ""),
  );

/** What a variable or method of the type `declared` holds: the path that it is given, if it is given one. */
export const pathOr = (w: JvmWalk, written: string | undefined, declared: Expression): Expression =>
  looksLikePath(written) && /^String$/.test(declared.name || (declared.operand?.name ?? ""))
    ? textIn(w, written)
    : declared;

export class Annotation {
  /** Without its package. */
  readonly name: string;
  private readonly given: string[];

  constructor(text: string) {
    const [, name = "", given = ""] = /^@(?:\w+:)?([\w.]+)\s*(?:\(([^]*)\))?/.exec(text) ?? [];
    this.name = name.slice(name.lastIndexOf(".") + 1);
    this.given = splitOutside(given, ",");
  }

  /** The source of each value under one of the keys. One with no key counts as `value`. */
  valuesOf(...keys: string[]): string[] {
    return this.given.flatMap((entry) => {
      const [, key = "value", value] = /^(?:(\w+)\s*=\s*)?([^]*)$/.exec(entry)!;
      return keys.includes(key)
        ? splitOutside(/^(?:[[{]|arrayOf\()([^]*)[\]})]$/.exec(value!)?.[1] ?? value!, ",")
        : [];
    });
  }
}
