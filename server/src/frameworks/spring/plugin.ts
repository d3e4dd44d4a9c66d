// The routes of controllers.
import { RUNTIME_TEXT } from "../../facts/channels";
import { Flag } from "../../facts/facts";
import { type JvmPlugin, type JvmWalk, textOf } from "../../languages/jvm/plugin";
import { UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { serve } from "../routing/routes";

const MAPPING = /^(Get|Post|Put|Patch|Delete|Request)Mapping$/;

const nameOf = (annotation: SyntaxNode): string => annotation.get("name")?.text.split(".").at(-1) ?? "";
const mappingOf = (declaration: SyntaxNode | undefined): SyntaxNode | undefined =>
  declaration?.find("modifiers")?.namedChildren.find((annotation) => MAPPING.test(nameOf(annotation)));

function valuesOf(annotation: SyntaxNode | undefined, ...keys: string[]): SyntaxNode[] {
  const given = annotation?.get("arguments")?.namedChildren ?? [];
  const found = given.find((each) => keys.includes(each.get("key")?.text ?? "value"));
  const value = found?.get("value") ?? found;
  return value?.type === "element_value_array_initializer" ? value.namedChildren : value ? [value] : [];
}

function pathsOf(mapping: SyntaxNode | undefined): string[] {
  const paths = valuesOf(mapping, "value", "path").map(textOf);
  return paths.length > 0 ? paths : [""];
}

/** Serves a controller's method under its class's paths. False when it has no mapping. */
function mappedMethod(w: JvmWalk, node: SyntaxNode, handler: Draft): boolean {
  const mapping = mappingOf(node);
  if (!mapping) return false;
  const verb = nameOf(mapping).replace(/(Request)?Mapping$/, "");
  const listed = valuesOf(mapping, "method").map(({ text }) => text.split(".").at(-1)!);
  for (const method of listed.length > 0 ? listed : [verb]) {
    for (const path of pathsOf(mappingOf(node.parent?.parent)).flatMap((prefix) =>
      pathsOf(mapping).map((own) => `${prefix}/${own}`),
    )) {
      serve(w, UNKNOWN, { method, path: path.includes(RUNTIME_TEXT) ? undefined : path, isDiscovered: true }, handler);
    }
  }
  return true;
}

export const plugin: JvmPlugin = (w) => ({
  method(node, draft) {
    if (mappedMethod(w, node, draft)) draft.flags &= ~Flag.Implicit;
  },
});
