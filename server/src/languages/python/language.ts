// Python.
import type { Language } from "../language";
import { roleOf } from "./conventions";
import { PythonModules } from "./module-lookup";
import { PRELUDE } from "./prelude";
import { STAR_EXPORTS } from "./specifiers";
import { BUILT_INS } from "./standard-names";

const RUN_BY_LOCATION = /(^|\/)((__main__|setup|wsgi|asgi|noxfile|fabfile|conf)\.py$|docs?\/)/;
const isSpecial = (name: string): boolean => /^__\w+__$/.test(name);

export const python: Language = {
  name: "Python",
  family: "python",
  extensions: [".py"],
  extractor: () => import("./extract"),
  modules: (view) => new PythonModules(view),
  prelude: { extension: ".py", text: PRELUDE },
  files: {
    roleOf,
    isEntryPoint: (path) => RUN_BY_LOCATION.test(path),
    isConfiguration: (path) => /^setup\.py$|(^|\/)sitecustomize\.py$/.test(path),
    testOfDataFile: (path) =>
      /(^|\/)__snapshots__\/[^/]+\.ambr$/.test(path)
        ? path.replace("__snapshots__/", "").replace(/ambr$/, "py")
        : undefined,
  },
  names: {
    makerOf: (name) => (name.startsWith(":") ? name : "__getattr__"),
    wildcardSkips: (name) => name === STAR_EXPORTS,
    isBuiltIn: (name) => BUILT_INS.has(name) || isSpecial(name),
  },
  types: { callMember: "__call__", describesLibraries: true },
  calls: { passesReceiverThroughType: true, everyTypeHas: isSpecial },
};
