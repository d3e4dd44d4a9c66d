// Go.
import type { Language } from "../language";
import { membersOfForeign } from "./library-methods";
import { GoModules } from "./module-lookup";
import { CALL_SIGNATURE } from "./names";

export const go: Language = {
  name: "Go",
  family: "go",
  extensions: [".go"],
  extractor: () => import("./extract"),
  modules: (view) => new GoModules(view),
  // A `_test.go` file counts as a test once it is seen to declare tests.
  files: { roleOf: (path) => (/_test\.go$|(^|\/)testdata\//.test(path) ? "support" : "source") },
  names: { isBuiltIn: (name) => BUILT_IN.has(name), packages: { loadsWhole: true } },
  types: { areStatic: true, callMember: CALL_SIGNATURE, membersOfForeign },
  calls: {},
};

const BUILT_IN = new Set(
  "append cap clear close complex copy delete imag len make max min new panic print println real recover".split(" "),
);
