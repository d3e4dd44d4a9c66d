// The settings of a configuration script that say where modules are. They count wherever they stand in it, since
// configurations are often merged, wrapped or built up by a function.
import type { SyntaxNode } from "../../syntax/tree";

/** A path that is put together starts with "./", from the script's folder. What cannot be read is null. */
export type PlaceValue = string | null | { regex: string } | PlaceValue[] | { entries: [string, PlaceValue][] };

export const PLACE_SETTING =
  /^(alias(es)?|resolveAlias|moduleNameMapper|modulePaths|moduleDirectories|modules|root|rootDir|srcDir|dirs|lib)$/;

const OWN_FOLDER = /^(__dirname|import\.meta\.dirname|process\.cwd\(\))$/;
const OWN_FILE = /^(__filename|import\.meta\.(url|filename))$/;
const MAX_DEPTH = 20;

/** Drops the last part of a path, which may be a file's name. */
const folderOf = (path: string): string => `${path}/..`;

class Places {
  constructor(private readonly nodes: readonly SyntaxNode[]) {}

  private declared(name: string): SyntaxNode | undefined {
    const found = this.nodes.find(
      (node) => /^(variable_declarator|function_declaration)$/.test(node.type) && node.get("name")?.text === name,
    );
    return found?.get("value") ?? found;
  }

  /** `given` holds the arguments of the helper that is being read. */
  valueOf(node: SyntaxNode | undefined, depth = 0, given = new Map<string, PlaceValue>()): PlaceValue {
    if (!node || depth > MAX_DEPTH) return null;
    const inner = (part: SyntaxNode | undefined): PlaceValue => this.valueOf(part, depth + 1, given);
    const glued = (parts: PlaceValue[]): PlaceValue =>
      parts.every((part) => typeof part === "string") ? parts.join("") : null;
    if (OWN_FOLDER.test(node.text)) return "./.";
    if (OWN_FILE.test(node.text)) return "./_";
    switch (node.type) {
      case "string":
        return node.text.slice(1, -1).replace(/\\(.)/gs, "$1");
      case "template_string":
        return glued(node.namedChildren.map((part) => (part.firstNamed ? inner(part.firstNamed) : part.text)));
      case "binary_expression":
        return node.get("operator")?.type === "+" ? glued([inner(node.get("left")), inner(node.get("right"))]) : null;
      case "regex":
        return { regex: node.get("pattern")?.text ?? "" };
      case "parenthesized_expression":
      case "as_expression":
      case "satisfies_expression":
      case "spread_element":
        return inner(node.firstNamed);
      case "member_expression":
        return node.get("property")?.text === "pathname" ? inner(node.get("object")) : null;
      case "identifier":
      case "shorthand_property_identifier":
        return given.get(node.text) ?? inner(this.declared(node.text));
      case "array":
        return node.namedChildren.flatMap(inner);
      case "object":
        return { entries: node.namedChildren.flatMap((entry) => this.entriesIn(entry, inner)) };
      case "call_expression":
      case "new_expression":
        return this.resultOf(node, node.get("arguments")?.namedChildren.map(inner) ?? [], depth);
      default:
        return null;
    }
  }

  private entriesIn(entry: SyntaxNode, inner: (part: SyntaxNode | undefined) => PlaceValue): [string, PlaceValue][] {
    if (entry.type === "spread_element") return entriesOf(inner(entry));
    const key = entry.get("key") ?? entry;
    const name = key.type.endsWith("identifier") ? key.text : inner(key.type === "string" ? key : key.firstNamed);
    return typeof name === "string" ? [[name, inner(entry.get("value") ?? entry)]] : [];
  }

  private resultOf(call: SyntaxNode, given: PlaceValue[], depth: number): PlaceValue {
    const callee = call.get("function") ?? call.get("constructor");
    const name = (callee?.get("property") ?? callee)?.text ?? "";
    // const here = (path) => resolve(__dirname, path);
    const helper = callee?.type === "identifier" ? this.declared(name) : undefined;
    const body = helper?.get("body");
    if (helper && body) {
      const parameters = helper.get("parameters")?.namedChildren ?? helper.all("parameter");
      const named = parameters.map((each, at) => [(each.get("pattern") ?? each).text, given[at] ?? null] as const);
      const result = body.type === "statement_block" ? body.find("return_statement")?.firstNamed : body;
      return this.valueOf(result, depth + 1, new Map(named));
    }
    if (given.length === 0 || !given.every((each) => typeof each === "string")) return null;
    const [first = "", second = ""] = given;
    if (name === "RegExp") return { regex: first };
    if (name === "URL") return `${folderOf(second)}/${first}`;
    if (name === "dirname") return folderOf(first);
    if (/^(resolve|join)$/.test(name)) return `./${given.join("/")}`;
    return /^(fileURLToPath|normalize|normalizePath)$/.test(name) ? first : null;
  }
}

export const entriesOf = (value: PlaceValue | undefined): [string, PlaceValue][] =>
  typeof value === "object" && value !== null && "entries" in value && !Array.isArray(value) ? value.entries : [];

/** `nodes` are all those of the script. */
export function placesIn(nodes: readonly SyntaxNode[]): [name: string, value: PlaceValue][] {
  const places = new Places(nodes);
  const lastName = (node: SyntaxNode | undefined): string =>
    (node?.get("property") ?? node?.get("index") ?? node)?.text.replace(/^["']|["']$/g, "") ?? "";
  return nodes.flatMap((node): [string, PlaceValue][] => {
    const oneAlias = (key: PlaceValue, value: SyntaxNode | undefined): [string, PlaceValue][] =>
      typeof key === "string" ? [["alias", { entries: [[key, places.valueOf(value)]] }]] : [];
    if (node.type === "call_expression") {
      // config.resolve.alias.set("@", resolve("src"));
      const [key, value] = node.get("arguments")?.namedChildren ?? [];
      return /\balias\s*\.set\b[^]*$/.test(node.get("function")?.text ?? "")
        ? oneAlias(places.valueOf(key), value)
        : [];
    }
    if (!/^(pair|assignment_expression|shorthand_property_identifier)$/.test(node.type)) return [];
    const [target, value] = [
      node.get("key") ?? node.get("left") ?? node,
      node.get("value") ?? node.get("right") ?? node,
    ];
    // config.resolve.alias["@"] = resolve("src");
    if (lastName(target.get("object")) === "alias") return oneAlias(lastName(target), value);
    return PLACE_SETTING.test(lastName(target)) ? [[lastName(target), places.valueOf(value)]] : [];
  });
}
