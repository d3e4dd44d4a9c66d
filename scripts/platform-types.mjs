// The bases and the members' names of each global type of JavaScript and the DOM, from TypeScript's declarations.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./support.mjs";

const FOLDER = join(root, `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib`);

export const DECLARATIONS = readdirSync(FOLDER)
  .filter((name) => /^lib\.(dom|es).*\.d\.ts$/.test(name))
  .sort()
  .map((name) => join(FOLDER, name));

/** `interface Name<T> extends Base {`, or `declare var Name: {` for its static side, up to the brace at the margin. */
const TYPE = /^(?:interface|declare var) (\w+)(.*)\{\r?$([^]*?)^\}/gm;
const MEMBER = /^ {4}(?:readonly |get |set )?(\w+)\??[(<:]/gm;

/** By name: its bases, then its own members. */
export function platformTypes() {
  const types = new Map();
  for (const file of DECLARATIONS) {
    for (const [, name, head, body] of readFileSync(file, "utf8").matchAll(TYPE)) {
      const [bases, members] = types.get(name) ?? [[], []];
      bases.push(...(head.split(" extends ").slice(1).join().match(/\w+/g) ?? []));
      members.push(...Array.from(body.matchAll(MEMBER), ([, member]) => member));
      types.set(name, [[...new Set(bases)], [...new Set(members)]]);
    }
  }
  return [...types];
}
