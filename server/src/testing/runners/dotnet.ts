// dotnet test, in each project that references a test framework. Tests are picked by their classes' names.
import { directoryOf, fileNameOf } from "../../base/paths";
import { filesUnder } from "../../projects/declarations";
import { PROJECT_FILE } from "../../projects/ecosystems/dotnet";
import { asArgument, byFile, inBatches, type RunnerReader } from "./runner";

const FRAMEWORK = /Microsoft\.NET\.Test\.Sdk|xunit|NUnit|MSTest|<IsTestProject>\s*true/i;

export const readDotnet: RunnerReader = (view, projects) =>
  projects.manifests
    // Many solutions add the framework from a shared file to every project with such a name.
    .filter((path) => PROJECT_FILE.test(path) && (FRAMEWORK.test(view.text(path) ?? "") || /Tests?\.\w+$/.test(path)))
    .map((manifest) => {
      const directory = directoryOf(manifest);
      const sources = filesUnder(view, directory).filter((path) => path.endsWith(".cs"));
      const classes = new Map(sources.map((path) => [path, classesIn(view.text(path) ?? "")]));
      const dotnetTest = ["dotnet", "test", asArgument(fileNameOf(manifest))];
      return {
        directory,
        accepts: /\.(cs|fs|vb)$/,
        select: byFile((files) => {
          const names = files.map((file) => classes.get(file));
          if (names.includes(undefined)) return [dotnetTest];
          const filters = [...new Set(names.flat())].map((name) => `FullyQualifiedName~${name}`);
          return inBatches(filters).map((batch) => [...dotnetTest, "--filter", batch.join("|")]);
        }),
      };
    });

/** Undefined when the file's tests may run under other names, as those of an abstract class do. */
function classesIn(source: string): string[] | undefined {
  const code = source.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
  const namespaces = [...code.matchAll(/^[ \t]*namespace\s+([\w.]+)/gm)];
  const classes = [...code.matchAll(/^([ \t]*)(?:\[.*\]\s*)?((?:\w+[ \t]+)*)class\s+(\w+)/gm)];
  if (classes.length === 0 || classes.some((match) => /\babstract\b/.test(match[2]!))) return undefined;
  const prefix = namespaces.length === 1 ? `${namespaces[0]![1]}.` : "";
  // The name of a nested class starts with that of the class around it.
  return classes.filter((match) => match[1]!.length <= classes[0]![1]!.length).map((match) => prefix + match[3]);
}
