// Works out from its syntax tree what a JavaScript or TypeScript configuration says, as far as it is literal.
import { isTable } from "../../base/data";
import { ERROR, type SyntaxNode } from "../../syntax/tree";
import { Computed, SPREAD, stringsOf } from "./literals";
import { placesIn, type PlaceValue } from "./places";

export interface ScriptSettings {
  /** The default export, or `module.exports`. */
  exported: unknown;
  /** For where that is computed: the strings written after each name, as in `name: ["a"]` or `x.name = f("a")`. */
  mentions: [name: string, strings: string[]][];
  /** The settings that say where modules are. */
  places: [name: string, value: PlaceValue][];
}

/** These give back the configuration that they are given. */
const IDENTITY = /^(defineConfig|defineProject|freeze)$/;
/** Constants may refer to each other in a circle. */
const MAX_DEPTH = 20;
/** The fields of the name and of the value, in each node that gives a name a value. */
const NAMING = new Map([
  ["pair", ["key", "value"]],
  ["variable_declarator", ["name", "value"]],
  ["assignment_expression", ["left", "right"]],
]);

export function evaluateScript(root: SyntaxNode): ScriptSettings {
  const script = new Script(root);
  return { exported: script.exported(), mentions: script.mentions(), places: placesIn(script.nodes) };
}

class Script {
  readonly nodes: SyntaxNode[];

  constructor(private readonly root: SyntaxNode) {
    this.nodes = nodesIn(root);
  }

  exported(): unknown {
    const isExports = (node: SyntaxNode): boolean =>
      node.type === "assignment_expression" && node.get("left")?.text === "module.exports";
    const value =
      this.nodes.find((node) => node.type === "export_statement" && node.find("default"))?.get("value") ??
      this.nodes.find(isExports)?.get("right");
    return value ? this.valueOf(value, 0) : computed(this.root);
  }

  mentions(): ScriptSettings["mentions"] {
    return this.nodes.flatMap((node): ScriptSettings["mentions"] => {
      const [target, value] = NAMING.get(node.type)?.map((field) => node.get(field)) ?? [];
      const strings = value ? stringsIn(value) : [];
      return target && strings.length > 0 ? [[nameOf(target.get("property") ?? target), strings]] : [];
    });
  }

  private valueOf(node: SyntaxNode | undefined, depth: number): unknown {
    if (!node) return new Computed();
    if (depth > MAX_DEPTH || node.find(ERROR)) return computed(node);
    const inner = (part: SyntaxNode | undefined): unknown => this.valueOf(part, depth + 1);
    switch (node.type) {
      case "parenthesized_expression":
      case "as_expression":
      case "satisfies_expression":
        return inner(node.firstNamed);
      // export default defineConfig(() => ({ test: {} }));
      case "arrow_function":
        return inner(node.get("body"));
      case "call_expression":
        return IDENTITY.test(node.get("function")?.text ?? "")
          ? inner(node.get("arguments")?.firstNamed)
          : computed(node);
      case "array":
        return node.namedChildren.flatMap((item) =>
          item.type === "spread_element" ? inner(item.firstNamed) : [inner(item)],
        );
      case "object":
        return objectOf(node, inner);
      case "identifier":
      case "shorthand_property_identifier":
        return this.constantNamed(node.text, inner);
      default:
        return /^(true|false|null|0|[1-9]\d*)$/.test(node.text)
          ? JSON.parse(node.text)
          : (stringOf(node) ?? computed(node));
    }
  }

  private constantNamed(name: string, inner: (part: SyntaxNode | undefined) => unknown): unknown {
    const declarator = this.nodes.find(
      (node) => node.type === "variable_declarator" && node.parent?.find("const") && node.get("name")?.text === name,
    );
    if (!declarator) return new Computed();
    // Code that reaches into the constant may also change it:
    //   const config = { test: { include: [] } };
    //   config.test.include.push(more);
    const isTouched = this.nodes.some((node) => node.field === "object" && node.text === name);
    return isTouched ? computed(this.root) : inner(declarator.get("value"));
  }
}

function objectOf(node: SyntaxNode, inner: (part: SyntaxNode | undefined) => unknown): Record<string, unknown> {
  const members = new Map<string, unknown>();
  for (const member of node.namedChildren) {
    const key = member.get("key") ?? member.get("name") ?? member;
    if (member.type !== "spread_element" && key.type !== "computed_property_name") {
      // A shorthand is its own value, and a method has none.
      members.set(
        nameOf(key),
        member.find(ERROR) ? computed(member) : inner(key === member ? key : member.get("value")),
      );
      continue;
    }
    const spread = member.type === "spread_element" ? inner(member.firstNamed) : new Computed();
    if (isTable(spread) && !(spread instanceof Computed) && !(SPREAD in spread)) {
      for (const [name, value] of Object.entries(spread)) members.set(name, value);
    } else {
      // It may replace any member before it.
      for (const [name, value] of members) members.set(name, new Computed(stringsOf(value)));
      members.set(SPREAD, new Computed(stringsOf(spread)));
    }
  }
  return Object.fromEntries(members);
}

/** In the order of the source. */
function nodesIn(node: SyntaxNode, found: SyntaxNode[] = []): SyntaxNode[] {
  found.push(node);
  for (const child of node.children) if (child.named) nodesIn(child, found);
  return found;
}

const computed = (node: SyntaxNode): Computed => new Computed(stringsIn(node));

const nameOf = (key: SyntaxNode): string => stringOf(key) ?? key.text;

function stringOf(node: SyntaxNode): string | undefined {
  const isPlain = node.type === "string" || (node.type === "template_string" && !node.find("template_substitution"));
  return isPlain ? node.text.slice(1, -1).replace(/\\(.)/gs, "$1") : undefined;
}

function stringsIn(node: SyntaxNode): string[] {
  // In `${root}/setup.ts`, the end is still a path.
  const endOf = ({ type, text }: SyntaxNode): string | undefined =>
    type === "template_string" ? /\}\/([^}]*)`$/.exec(text)?.[1] : undefined;
  return nodesIn(node).flatMap((each) => stringOf(each) ?? endOf(each) ?? []);
}
