// What SQLAlchemy runs for a model: the listeners of its events, and the defaults of its columns.
import { Entry, Flag, Kind } from "../../facts/facts";
import { denoted, expression, positionalArguments, type PythonPlugin } from "../../languages/python/plugin";
import { runsWith } from "../../syntax/channels";

const COLUMN = /^sqlalchemy(\.\w+)*\.(Column|mapped_column|relationship)$/;

export const plugin: PythonPlugin = (w) =>
  w.source.includes("sqlalchemy")
    ? {
        call: ({ node, name }) =>
          COLUMN.test(name) && w.runsOnLoad && w.owner.parent?.kind === Kind.Type
            ? w.using({ runsOnLoad: false }, () => expression(w, node))
            : undefined,
        decorator({ node, callee }, draft) {
          const name = w.qualified(callee);
          if (/^sqlalchemy\..*(validates|reconstructor|declared_attr|hybrid_\w+)$/.test(name)) {
            draft.flags |= Flag.Implicit;
            draft.entry |= Entry.Framework;
            return true;
          }
          // One that listens to the library's own `Session` or `Engine` runs for whoever loads it.
          const target = name.endsWith("event.listens_for") ? positionalArguments(node)[0] : undefined;
          if (!target || !/^[A-Z][\w.]*$/.test(target.text) || /^sqlalchemy\.|Session|Base/.test(w.qualified(target)))
            return false;
          runsWith(w, draft, denoted(w, target.type === "attribute" ? target.children[0] : target), target);
          return true;
        },
      }
    : undefined;
