// go.mod and go.work. Sharing a workspace is no dependency: a module must require the other, or replace with it.
import { directoryOf } from "../../base/paths";
import { type Dependency, type Ecosystem, named, pathFrom } from "../declarations";

export const go: Ecosystem = {
  fileNames: /^go\.(mod|sum|work|work\.sum)$/,
  read(manifests, found) {
    const workspaces = named(manifests, "go.work").map((manifest) => {
      const directives = parseDirectives(found.textOf(manifest));
      const members = directives("use").map(([path = ""]) => pathFrom(manifest, path));
      found.workspaces.push({ directory: directoryOf(manifest), files: ["go.work", "go.work.sum"], members });
      return { members, replacements: replacementsOf(manifest, directives) };
    });
    for (const [manifest, directives] of found.parseEach(named(manifests, "go.mod"), parseDirectives)) {
      const replacements = replacementsOf(manifest, directives);
      const shared = workspaces.filter(({ members }) => members.includes(directoryOf(manifest)));
      const scope = "runtime";
      const dependencies: Dependency[] = [...replacements.values()].map((directory) => ({
        manifest,
        scope,
        directory,
      }));
      for (const [name = ""] of directives("require")) {
        const directory = shared.find((workspace) => workspace.replacements.has(name))?.replacements.get(name);
        if (directory !== undefined) dependencies.push({ manifest, scope, directory });
        else if (!replacements.has(name)) dependencies.push({ manifest, scope, name });
      }
      const name = directives("module")[0]?.[0];
      if (name === undefined) found.complain(manifest, "it has no module line, so nothing can be seen to require it");
      found.addProject(manifest, name, dependencies);
    }
  },
};

/** The arguments of each directive with that verb. */
type Directives = (verb: string) => string[][];

export function parseDirectives(text: string): Directives {
  const lines: string[][] = [];
  let block: string | undefined;
  for (const line of text.split("\n")) {
    const tokens = line.match(/"[^"]*"|`[^`]*`|\/\/.*|=>|[()]|(?:(?!\/\/|=>)[^\s()])+/g) ?? [];
    const words = tokens.filter((token) => !token.startsWith("//")).map((token) => token.replace(/^["`]|["`]$/g, ""));
    if (words[1] === "(") block = words.at(-1) === ")" ? undefined : words[0];
    else if (words[0] === ")") block = undefined;
    else if (words.length > 0) lines.push(block === undefined ? words : [block, ...words]);
  }
  return (verb) => lines.filter(([first]) => first === verb).map((words) => words.slice(1));
}

/** Directories by the module that they replace. */
export function replacementsOf(manifest: string, directives: Directives): Map<string, string> {
  const replacements = new Map<string, string>();
  for (const words of directives("replace")) {
    const target = words[words.indexOf("=>") + 1] ?? "";
    if (/^(\.\.?([/\\]|$)|\/)/.test(target)) replacements.set(words[0]!, pathFrom(manifest, target));
  }
  return replacements;
}
