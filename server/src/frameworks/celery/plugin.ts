// A task runs for whoever calls it, sends it with `delay` and its kin, or names it.
import {
  keywordArgument,
  literalText,
  positionalArguments,
  type PythonPlugin,
  textIn,
} from "../../languages/python/plugin";
import { consume, provide } from "../../syntax/channels";
import { UNKNOWN } from "../../syntax/expressions";
import { textOf } from "../../syntax/text";

const TASK = "celery task";

export const plugin: PythonPlugin = (w) =>
  /celery/i.test(w.source)
    ? {
        decorator({ node, callee, name }, draft) {
          if (name !== "shared_task" && (name !== "task" || callee.type !== "attribute")) return false;
          // Its name is its dotted path, unless it is given one.
          const key = literalText(keywordArgument(node, "name")) ?? textOf([UNKNOWN, `.${draft.name}`]);
          provide(w, { channel: TASK, keys: [key], at: callee, owner: draft });
          if (name === "task") w.registry = callee.children[0];
          return true;
        },
        call({ node, callee, name }) {
          const task = /\.send_task$|^celery\.(canvas\.)?signature$/.test(name)
            ? positionalArguments(node)[0]
            : undefined;
          if (task) consume(w, { channel: TASK, keys: [textIn(w, task)], at: callee });
          return undefined;
        },
      }
    : undefined;
