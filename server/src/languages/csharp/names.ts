// Names that the extractor, the prelude and the module lookup agree on.

/** `Policy` and `Policy<T>` are different types. */
export const typeKey = (name: string, arity: number): string => (arity === 0 ? name : `${name}\`${arity}`);
/** An extension method is also a member of its namespace under this name, so a `using` brings it in. */
export const extensionKey = (name: string): string => `this ${name}`;
/** A prelude type that each file with a `global using` extends, and that every file takes the members of. */
export const GLOBAL_USINGS = "__GlobalUsings";
/** The specifier of the namespaces that project files import with `<Using>`. */
export const PROJECT_USINGS = " project";
export const ARRAY = "__Array";
export const ELEMENT = "__element";
export const AWAITED = "__awaited";
export const INDEXER = "this[]";
export const CALL_SIGNATURE = "Invoke";
