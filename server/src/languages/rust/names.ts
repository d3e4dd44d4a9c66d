// Rust keeps modules, macros, fields and values apart: `mod parse` and `fn parse` may stand side by side. The facts
// have one name space, so all but values and types carry a suffix. Also the specifiers that the module lookup reads.

export const MODULE_SUFFIX = "::";
export const moduleName = (name: string): string => name + MODULE_SUFFIX;
export const macroName = (name: string): string => `${name}!`;
export const isMacroName = (name: string): boolean => name.endsWith("!");
export const fieldName = (name: string | number): string => `${name}:`;
/** Marks a name that is passed to a macro where an item belongs, so that the macro may define it. */
export const mentionedInMacro = (name: string): string => `${name}?`;
/** The member of a generic enum that has one variant's fields, with the type arguments of the value matched. */
export const variantName = (name: string): string => `${name}{}`;
/** The member of a type that stands for `impl From<Type> for Target`, when the target is foreign. */
export const conversionName = (target: string, method: string): string => `${target}::${method}`;
/** Types, traits, variants and constants start with a capital, by a convention that the compiler checks. */
export const isCapitalised = (name: string): boolean => /^_*[A-Z]/.test(name);

export const CRATE = "crate";
/** Repeated for each step up from the file's own module. */
export const SUPER = "super/";
/** Before the path of a `mod` line, from the folder of the file's submodules. */
export const CHILD = "mod ";
/** Before the name of a program that an integration test's package builds. */
export const PROGRAM = "program ";
/** Before the name of a crate, for all the macros of its package. */
export const MACROS = "macros ";
/** Before the value of a `#[path]`, from the file's own folder. */
export const FILE = "path ";

/** The name of an example in a doc comment. */
export const DOC_TEST = "(doc test)";
