// Members that no source spells out: a record's, and Lombok's accessors.
import { Flag, Kind, ParameterFlag } from "../../facts/facts";
import { NOTHING, parameter, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { capitalised } from "../jvm/annotations";
import type { ClassContext, JvmWalk } from "../jvm/walk";
import { annotationsOf, parametersOf } from "./types";

const declared = ({ methods }: ClassContext, name: string, count: number): Draft | undefined =>
  methods.find((method) => method.name === name && method.parameters.length === count);

export function recordMembers(w: JvmWalk, node: SyntaxNode, context: ClassContext): void {
  const [list, { type }] = [node.get("parameters"), context];
  const parameters = w.block(() => parametersOf(w, list));
  for (const [position, { name, operand }] of parameters.entries()) {
    const component = list!.namedChildren[position]!;
    const flags = Flag.Private | Flag.Sealed;
    const field = w.define({ name, kind: Kind.Value, at: component.get("name") ?? component, value: operand, flags });
    if (!declared(context, name, 0)) w.generate(name, field, [], operand!);
  }
  const written = (each: readonly { name: string }[]): string => each.map(({ name }) => name).join();
  const canonical =
    context.methods.find(
      (method) => method.flags & Flag.Constructor && written(method.parameters) === written(parameters),
    ) ?? w.generate(type.name, type, parameters, NOTHING, Flag.Constructor);
  // The components are that constructor's signature, so adding one breaks its calls.
  if (list) w.charge(list, canonical, "signature");
}

/** Mappers call a bean's accessors by reflection, so the written ones are implicit. */
export function accessors(w: JvmWalk, context: ClassContext, field: Draft, node: SyntaxNode, holder: SyntaxNode): void {
  if (field.flags & Flag.Static) return;
  const annotations = [...annotationsOf(node), ...annotationsOf(holder)];
  const isFlag = node.get("type")?.text === "boolean";
  const property = capitalised(isFlag ? field.name.replace(/^is(?=[A-Z])/, "") : field.name);
  const kinds = [
    {
      name: (isFlag ? "is" : "get") + property,
      parameters: [],
      result: field.value,
      markers: ["Getter", "Data", "Value"],
    },
    {
      name: `set${property}`,
      parameters: [parameter(field.name, field.value, ParameterFlag.None)],
      result: UNKNOWN,
      markers: ["Setter", "Data"],
    },
  ];
  for (const { name, parameters, result, markers } of kinds) {
    const own = declared(context, name, parameters.length);
    if (own && !(own.flags & Flag.Private)) own.flags |= Flag.Implicit;
    if (!own && markers.some((marker) => annotations.includes(marker)) && w.source.includes("lombok"))
      w.generate(name, field, parameters, result);
  }
}

/** Which fields a generated constructor takes is not worked out, so it takes anything that no written one does. */
export function lombokConstructor(w: JvmWalk, node: SyntaxNode, { type }: ClassContext): void {
  if (!annotationsOf(node).some((name) => name.endsWith("ArgsConstructor"))) return;
  w.generate(
    type.name,
    type,
    [parameter("", UNKNOWN, ParameterFlag.Rest)],
    NOTHING,
    Flag.Constructor | Flag.LooseSignature,
  );
}
