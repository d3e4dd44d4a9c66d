// cargo test. A file under tests/ runs as its target; tests inside a source file are picked by their module's path.
import { parse } from "smol-toml";
import { listAt, textAt, valueAt } from "../../base/data";
import { directoriesAbove, directoryOf, joinPath } from "../../base/paths";
import { Declarations, filesUnder, named } from "../../projects/declarations";
import { byFile, groupBy, inBatches, relativeTo, type RunnerReader } from "./runner";

const TARGET_FOLDERS = { test: "tests", bin: "src/bin", example: "examples", bench: "benches" };

export const readCargo: RunnerReader = (view, projects) =>
  [...new Declarations(view).parseEach(named(projects.manifests, "Cargo.toml"), parse)]
    .filter(([, document]) => "package" in document)
    .map(([manifest, document]) => {
      const directory = directoryOf(manifest);
      const sources = new Set(filesUnder(view, directory).map((path) => relativeTo(directory, path)));
      return {
        directory,
        accepts: /\.rs$/,
        select: byFile((files) => {
          const selections = files.map((file) => select(relativeTo(directory, file), document, sources));
          const runs = [...groupBy(selections, ({ targets }) => targets.join("\0")).values()].map((group) => {
            const modules = [...new Set(group.map(({ module }) => module))];
            return { targets: group[0]!.targets, filters: modules.includes("") ? undefined : modules };
          });
          // Whole targets share a command; filters would apply to every target in it.
          return [...groupBy(runs, ({ filters }) => filters)].flatMap(([filters, group]) => {
            const batches = inBatches(group.map(({ targets }) => targets));
            const commands = batches.map((batch) => ["cargo", "test", ...new Set(batch.flat())]);
            return filters === undefined
              ? commands
              : inBatches(filters).map((batch) => [...commands[0]!, "--", ...batch]);
          });
        }),
      };
    });

/** `module` is "" when the whole target has to run. */
function select(path: string, manifest: unknown, sources: ReadonlySet<string>): { targets: string[]; module: string } {
  for (const [kind, folder] of Object.entries(TARGET_FOLDERS)) {
    const declared = listAt(manifest, kind).find((target) => joinPath(textAt(target, "path") ?? "") === path);
    const first = path.startsWith(`${folder}/`) ? relativeTo(folder, path).split("/")[0]! : undefined;
    if (declared === undefined && first === undefined) continue;
    const isDiscovered = valueAt(manifest, "package", `auto${kind === "bench" ? "benches" : `${kind}s`}`) !== false;
    const isRoot = first?.endsWith(".rs") || sources.has(`${folder}/${first}/main.rs`);
    const name = textAt(declared, "name") ?? (isDiscovered && isRoot ? first!.replace(/\.rs$/, "") : undefined);
    // A module that several targets may include.
    if (name === undefined) return { targets: [kind === "bench" ? "--benches" : `--${kind}s`], module: "" };
    const settings = declared ?? listAt(manifest, kind).find((target) => textAt(target, "name") === name);
    const features = listAt(settings, "required-features").join(",");
    return {
      targets: [`--${kind}=${name}`, ...(features === "" ? [] : [`--features=${features}`])],
      module: declared ? "" : moduleOf(path, `${folder}/${first}`, sources),
    };
  }
  const hasLibrary = sources.has("src/lib.rs") || valueAt(manifest, "lib") !== undefined;
  const hasProgram = sources.has("src/main.rs") || !hasLibrary;
  const targets = [
    ...(hasLibrary && path !== "src/main.rs" ? ["--lib"] : []),
    ...(hasProgram && path !== "src/lib.rs" ? ["--bins"] : []),
  ];
  return { targets, module: valueAt(manifest, "lib", "path") === undefined ? moduleOf(path, "src", sources) : "" };
}

/** Such as "net::tcp::". Where the layout does not bear it out, a filter might silently match no test. */
function moduleOf(path: string, root: string, sources: ReadonlySet<string>): string {
  if (!path.startsWith(`${root}/`)) return "";
  const module = relativeTo(root, path).replace(/(\/mod)?\.rs$/, "");
  const hasParents = [...directoriesAbove(module)].every(
    (parent) => parent === "" || sources.has(`${root}/${parent}.rs`) || sources.has(`${root}/${parent}/mod.rs`),
  );
  return hasParents && /^(?!(lib|main)$)[\w/]+$/.test(module) ? `${module.replaceAll("/", "::")}::` : "";
}
