// kai test, which takes one file at a time, in each package's own folder.
import { directoryOf } from "../../base/paths";
import { named } from "../../projects/declarations";
import { asArgument, byFile, relativeTo, type RunnerReader } from "./runner";

export const readKai: RunnerReader = (_view, projects) =>
  named(projects.manifests, "kai.toml")
    .map(directoryOf)
    .map((directory) => ({
      directory,
      accepts: /\.kai$/,
      select: byFile((files) => files.map((file) => ["kai", "test", asArgument(relativeTo(directory, file))])),
    }));
