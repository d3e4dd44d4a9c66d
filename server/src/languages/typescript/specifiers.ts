/** Starts a specifier that is a pattern over files, as in `import.meta.glob` or an import of a template string. */
export const GLOB_PREFIX = "glob:";
