// Files held in memory, for the readers of manifests and configuration.

/** An object stands for its JSON. */
export function viewOf(files: Record<string, string | object>) {
  const texts = new Map(
    Object.entries(files).map(([path, text]) => [path, typeof text === "string" ? text : JSON.stringify(text)]),
  );
  return {
    paths: [...texts.keys()].sort(),
    has: (path: string) => texts.has(path),
    text: (path: string) => texts.get(path),
  };
}
