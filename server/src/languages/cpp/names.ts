// Names that the extractor, the prelude and the module lookup agree on.

export const SOURCE_EXTENSIONS = [".c", ".cc", ".cpp", ".cxx"];
export const HEADER_EXTENSIONS = [".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tpp"];
/** The first line of the prelude, whose names are all its own. */
export const PRELUDE_MARK = "#pragma blast_radius_prelude";
/** The specifier of all that the repository's files share, as a linker sees it. */
export const PROGRAM = " program";
/** Starts a specifier that means no file, and not a foreign one, when the repository lacks it. */
export const IF_PRESENT = " ?";
/** Declared by a header that says `using namespace std`, which then holds for whoever includes it. */
export const OPENS_STD = " std";
export const CALL_OPERATOR = "operator()";
export const C_STRING = "char*";
