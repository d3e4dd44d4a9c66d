// Names that the extractor and the module lookup agree on. No Python source can spell them.

/** The `conftest.py` files above a test, nearest first, and then the repository's pytest plugins. */
export const OUTER_FIXTURES = ":outer fixtures";
/** The file itself, when it is test code. */
export const OWN_FIXTURES = ":own fixtures";
/** After the name of a package and a dot: all the modules in it. */
export const EVERY_MODULE = "*";
/** The member of a module that holds the names in its `__all__`. */
export const STAR_EXPORTS = ":all";
/** The member of a decorator that names the table in which it stores what it is given. */
export const REGISTRY = ":registry";
/** The member of a module that stands for its `__getattr__`, when that may serve any name. */
export const ANY_NAME_MAKER = ":any name";
