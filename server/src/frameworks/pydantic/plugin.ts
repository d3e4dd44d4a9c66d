// A model is built from data wherever it is named as a type, and its validators and serializers run then.
import { Entry, Flag } from "../../facts/facts";
import type { PythonPlugin } from "../../languages/python/plugin";

const MODEL = /^(pydantic(_settings)?(\.\w+)?\.(Base|Root)(Model|Settings)|sqlmodel\.SQLModel|ninja\.Schema)$/;

export const plugin: PythonPlugin = (w) =>
  /pydantic|sqlmodel|ninja/.test(w.source)
    ? {
        type(draft, bases) {
          if (bases.some((base) => MODEL.test(base))) draft.entry |= Entry.Mention;
        },
        // `Name = Annotated[str, AfterValidator(tidy)]`
        assignment(draft, { text }) {
          if (/^\w*\.?Annotated\[/.test(text)) draft.entry |= Entry.Mention;
        },
        decorator({ callee }, draft) {
          if (!/^pydantic\..*(validator|serializer|computed_field)$/.test(w.qualified(callee))) return false;
          draft.flags |= Flag.Implicit;
          draft.entry |= Entry.Framework;
          return true;
        },
      }
    : undefined;
