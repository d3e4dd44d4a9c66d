// kai test, which takes one file at a time, in each package's own folder.
import { directoryOf } from "../../base/paths";
import { named } from "../../projects/declarations";
import type { Results } from "../results/results";
import { asArgument, relativeTo, type RunnerReader } from "./runner";

export const readKai: RunnerReader = (_view, projects) =>
  named(projects.manifests, "kai.toml")
    .map(directoryOf)
    .map((directory) => ({
      directory,
      accepts: /\.kai$/,
      select: (selected) =>
        selected.map(({ file }) => {
          const argv = ["kai", "test", asArgument(relativeTo(directory, file))];
          // With one file to a command, the exit code is that file's result.
          const read = (exitCode: number): Results => ({
            observed: [{ file, titles: [], status: exitCode === 0 ? "passed" : "failed" }],
          });
          return { argv, files: [file], launch: () => ({ argv, read }) };
        }),
    }));
