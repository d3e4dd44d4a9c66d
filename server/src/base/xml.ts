// XML as plain data: an attribute is the key "@name", and an element that repeats is a list.
import type * as FastXmlParser from "fast-xml-parser";
import { isTable, listAt, type Table } from "./data";

/** Throws when the document is not well formed. */
export function parseXml(text: string): Table {
  // Loaded on demand: most repositories hold no XML that concerns us.
  const { XMLParser, XMLValidator } = require("fast-xml-parser") as typeof FastXmlParser;
  const verdict = XMLValidator.validate(text);
  if (verdict !== true) throw new Error(`line ${verdict.err.line}: ${verdict.err.msg}`);
  const options = { ignoreAttributes: false, attributeNamePrefix: "@", parseTagValue: false, htmlEntities: true };
  return new XMLParser(options).parse(text) as Table;
}

/** Every element of that name at any depth, except those inside one another. */
export function* elementsNamed(node: unknown, name: string): Generator<unknown> {
  if (!isTable(node)) return;
  for (const key of Object.keys(node)) {
    if (key === name) yield* listAt(node, key);
    else if (!key.startsWith("@")) for (const child of listAt(node, key)) yield* elementsNamed(child, name);
  }
}
