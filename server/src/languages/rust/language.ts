// Rust.
import { directoryOf } from "../../base/paths";
import type { Role } from "../../facts/rules";
import type { Language } from "../language";
import { isOneOf } from "../word-list";
import { CargoModules } from "./module-lookup";
import { isMacroName, mentionedInMacro, MODULE_SUFFIX } from "./names";
import { PRELUDE } from "./prelude";
import { everyTypeHas, membersOfForeign } from "./standard-members";

const INTEGRATION_TEST = /(^|\/)tests\/[^/]+(\/main)?\.rs$/;
const TEST_CODE = /(^|\/)(tests\/|(tests?|\w+_tests?|test_?(utils?|helpers?))\.rs$)/;

/** What every module has in scope, beyond the names that the prelude declares. */
const isBuiltIn = isOneOf(`
  drop size_of size_of_val align_of align_of_val Err TryFrom TryInto FromIterator Future IntoFuture
  assert! assert_eq! assert_ne! debug_assert! debug_assert_eq! debug_assert_ne! matches! dbg! todo! unimplemented!
  unreachable! panic! print! println! eprint! eprintln! write! writeln! format! vec! try! compile_error!`);

/** Support counts as a test once it is seen to declare tests. */
function roleOf(path: string): Role {
  if (INTEGRATION_TEST.test(path) && !/(^|\/)src\/|\/mod\.rs$/.test(path)) return "test";
  return TEST_CODE.test(path) ? "support" : "source";
}

/** A module's private items are for it and the modules below it. These files have theirs beside them. */
const HEADS_ITS_FOLDER = /(^|\/)((mod|lib|main)|(bin|tests|examples|benches)\/[^/]+)\.rs$/;

function seesPrivate(from: string, owner: string): boolean {
  const folder = HEADS_ITS_FOLDER.test(owner) ? owner.replace(/[^/]+$/, "") : owner.replace(/\.rs$/, "/");
  // Tests are often placed beside their module with `#[path]`.
  return (
    from === owner ||
    from.startsWith(folder) ||
    (roleOf(from) === "support" && directoryOf(from) === directoryOf(owner))
  );
}

export const rust: Language = {
  name: "Rust",
  family: "rust",
  extensions: [".rs"],
  extractor: () => import("./extract"),
  modules: (view) => new CargoModules(view),
  prelude: { extension: ".rs", text: PRELUDE },
  files: {
    roleOf,
    isEntryPoint: (path) => /(^|\/)fuzz_targets\//.test(path),
    isConfiguration: (path) => /(^|\/)build\.rs$/.test(path) && !/(^|\/)(src|tests)\//.test(path),
  },
  names: {
    isBuiltIn,
    mayNameModule: (name) => name.endsWith(MODULE_SUFFIX),
    makerOf: mentionedInMacro,
    seesPrivate,
    packages: { shares: isMacroName },
  },
  types: { implementInExtensions: true, unseenInstances: "where-mentioned", membersOfForeign },
  calls: { everyTypeHas },
};
