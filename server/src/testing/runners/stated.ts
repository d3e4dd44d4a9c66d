// A command that `.blast-radius.toml` states, for a project that starts its tests in a way of its own.
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "../../base/cache-file";
import { FILES_PLACEHOLDER, type StatedRunner } from "../../configuration/types";
import { filesOf as filesOfCase, type JunitCase, junitCases } from "../junit";
import { type Launch, type Observed, readIfThere, reportsIn, type Site, watchReports } from "../results/results";
import { asArgument, filesOf, inBatches, relativeTo, type Runner, type SelectedFile } from "./runner";

export function statedRunner({ tests, command, cwd, results }: StatedRunner): Runner {
  const wordsOf = ({ file }: SelectedFile): string[] =>
    command.includes(FILES_PLACEHOLDER) ? [asArgument(relativeTo(cwd, file))] : [];
  return {
    directory: cwd,
    accepts: { test: (path) => (cwd === "" || path.startsWith(`${cwd}/`)) && tests(path) },
    select: (selected) =>
      inBatches(selected, wordsOf).map((batch) => {
        const argv = command.flatMap((word) => (word === FILES_PLACEHOLDER ? batch.flatMap(wordsOf) : word));
        return { argv, files: filesOf(batch), launch: (site) => launch(argv, batch, results, site) };
      }),
  };
}

function launch(argv: string[], selected: readonly SelectedFile[], results: string | undefined, site: Site): Launch {
  if (results === undefined) {
    const whyMissing = "its [[runner]] names no `results`, so nothing shows which tests ran";
    return { argv, read: () => ({ observed: [], whyMissing }) };
  }
  const path = join(site.root, results);
  const written = watchReports(() =>
    attempt(() => statSync(path).isDirectory())
      ? reportsIn([path], ".xml")
      : new Map([...reportsIn([dirname(path)], basename(path))].filter(([report]) => report === path)),
  );
  const texts = new Map<string, string>();
  const textOf = (file: string): string =>
    texts.get(file) ?? texts.set(file, readIfThere(join(site.root, file)) ?? "").get(file)!;
  return {
    argv,
    read() {
      const reports = written();
      const cases = reports.flatMap((report) => junitCases(readFileSync(report, "utf8"), results));
      return {
        observed: cases.map((each) => observedOf(each, selected, textOf)),
        hasDisplayNames: true,
        whyMissing: reports.length > 0 ? `${results} has no case of it` : `the command did not write ${results}`,
      };
    },
  };
}

/** Any runner may have written it, so the case is the declared one whose title its name ends with. */
function observedOf(test: JunitCase, selected: readonly SelectedFile[], textOf: (file: string) => string): Observed {
  const [file, ...others] = filesOfCase(test, filesOf(selected), textOf);
  const name = test.name.replace(/(\[.*\]|\(\))$/s, "");
  const said = `${test.className} ${name}`;
  const declared = selected
    .find((each) => each.file === file)
    ?.cases.find(({ titles }) => name.endsWith(titles.at(-1)!) && titles.every((title) => said.includes(title)));
  const titles = [...(declared?.titles ?? [name])];
  return { file: others.length === 0 ? file : undefined, titles, status: test.status, message: test.output };
}
