// Names that no Go identifier can be, for what the language leaves unnamed.

/** The member that a call of a named function type uses. */
export const CALL_SIGNATURE = "()";
/** What indexing a slice or map, or receiving from a channel, gives. */
export const ELEMENT = "[]";
/** The first and second variables of a `range` loop. */
export const RANGE_VARIABLES = ["range 0", "range 1"] as const;
/** A member of every package: a record that holds the package under its declared name. */
export const PACKAGE_CLAUSE = "package clause";
/** The specifier of the importing file's own directory. */
export const OWN_PACKAGE = ".";
