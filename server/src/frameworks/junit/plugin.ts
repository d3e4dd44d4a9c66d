// A test names its data and its conditions by string. Those of its own class run with the class anyway.
//     @MethodSource("shop.Samples#fares")
import { Use } from "../../facts/facts";
import { methodKey } from "../../facts/rules";
import type { JvmPlugin } from "../../languages/jvm/plugin";
import { member } from "../../syntax/expressions";

const NAMES_A_MEMBER = /^(MethodSource|FieldSource|(En|Dis)abledIf)$/;

export const plugin: JvmPlugin = (w) =>
  w.source.includes("#")
    ? {
        declaration({ draft, annotations }) {
          for (const annotation of annotations.filter(({ name }) => NAMES_A_MEMBER.test(name))) {
            for (const written of annotation.valuesOf("value")) {
              const [, type, name] = /^"([\w.$\\]+)#(\w+)/.exec(written) ?? [];
              const key = annotation.name === "FieldSource" ? name : name && methodKey(name);
              if (type && key) w.refer(Use.Value, member(w.qualified(type.split(/\\?[.$]/)), key), draft.at);
            }
          }
        },
      }
    : undefined;
