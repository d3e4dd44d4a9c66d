// mix test, in each application's own folder.
import { directoryOf } from "../../base/paths";
import { named } from "../../projects/declarations";
import { ownReporter, reporterFile } from "../results/own-reporter";
import type { Launch, Site } from "../results/results";
import { asArgument, filesOf, inBatches, relativeTo, type RunnerReader } from "./runner";

export const readMix: RunnerReader = (_view, projects) =>
  named(projects.manifests, "mix.exs")
    .map(directoryOf)
    .map((directory) => ({
      directory,
      accepts: /\.exs$/,
      select: (selected) =>
        inBatches(filesOf(selected), (file) => [file]).map((files) => {
          const paths = files.map((file) => asArgument(relativeTo(directory, file)));
          return { argv: ["mix", "test", ...paths], files, launch: (site) => launch(paths, site) };
        }),
    }));

function launch(paths: readonly string[], site: Site): Launch {
  const reporter = ownReporter(site);
  const formatters = ["--formatter", "ExUnit.CLIFormatter", "--formatter", "BlastRadius.Formatter"];
  return {
    argv: ["elixir", "-r", reporterFile("formatter.exs"), "-S", "mix", "test", ...formatters, ...paths],
    env: reporter.env,
    read: () => ({ observed: reporter.read() ?? [] }),
  };
}
