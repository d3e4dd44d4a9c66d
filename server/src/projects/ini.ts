// The INI dialect of Python's configparser, in which an indented line continues the value above it.

export function parseIni(text: string): Record<string, Record<string, string>> {
  const sections = new Map<string, Map<string, string>>();
  let section: Map<string, string> | undefined;
  let key: string | undefined;
  for (const line of text.split(/\r?\n/)) {
    if (/^\s*([#;]|$)/.test(line)) continue;
    const header = /^\[(.+)\]/.exec(line)?.[1];
    const [, name, value = ""] = /^(\S[^=:]*?)\s*[=:](.*)/.exec(line) ?? [];
    if (header !== undefined) {
      sections.set(header, (section = new Map()));
      key = undefined;
    } else if (name !== undefined) section?.set((key = name), value.trim());
    else if (key !== undefined) section?.set(key, `${section.get(key)}\n${line.trim()}`.trim());
  }
  return Object.fromEntries([...sections].map(([name, entries]) => [name, Object.fromEntries(entries)]));
}
