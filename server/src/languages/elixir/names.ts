// Names that the extractor and the module lookup agree on. No Elixir source can spell them.

/** The specifiers of a module's HEEx templates, and of the file that a template belongs to. */
export const TEMPLATES = "templates";
export const TEMPLATE_OWNER = "owner";
/** The member of a module that has what its `quote` blocks import and alias, and so what `use` brings in. */
export const INJECTED = "injected imports";
/** A file's aliases, as its templates see them. */
export const aliasKey = (name: string): string => `alias ${name}`;
