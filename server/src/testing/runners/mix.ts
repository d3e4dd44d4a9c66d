// mix test, in each application's own folder.
import { directoryOf } from "../../base/paths";
import { named } from "../../projects/declarations";
import { asArgument, byFile, inBatches, relativeTo, type RunnerReader } from "./runner";

export const readMix: RunnerReader = (_view, projects) =>
  named(projects.manifests, "mix.exs")
    .map(directoryOf)
    .map((directory) => ({
      directory,
      accepts: /\.exs$/,
      select: byFile((files) =>
        inBatches(files.map((file) => asArgument(relativeTo(directory, file)))).map((batch) => [
          "mix",
          "test",
          ...batch,
        ]),
      ),
    }));
