import type { TypeScriptPlugin } from "../../languages/typescript/plugin";
import { NOTHING } from "../../syntax/expressions";
import { HTTP_METHODS, serve } from "../routing/routes";

export const plugin: TypeScriptPlugin = (w) => ({
  // `export function GET() {}` serves the place of its file, if that is a route file.
  exported(draft) {
    if (/^[A-Z]+$/.test(draft.name) && HTTP_METHODS.has(draft.name.toLowerCase()))
      serve(w, NOTHING, { method: draft.name, path: "", isDiscovered: true }, draft);
  },
});
