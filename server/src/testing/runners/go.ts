// go test. It runs packages, so the tests of the selected files are picked by name.
import { directoryOf } from "../../base/paths";
import { named } from "../../projects/declarations";
import { byFile, groupBy, inBatches, relativeTo, type RunnerReader } from "./runner";

const TEST_FILE = /_test\.go$/;
/** Tags that the toolchain sets by itself, or that mean "never build this". */
const BUILT_IN_TAG =
  /^(go1\.|goexperiment\.|(ignore|cgo|gc|gccgo|race|msan|asan|unix|aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)$)/;

interface TestFile {
  /** Undefined when the file takes part in tests that other files declare. */
  names: string[] | undefined;
  tags: string;
}

export const readGo: RunnerReader = (view, projects) => {
  const modules = named(projects.manifests, "go.mod").map(directoryOf);
  const paths = modules.length > 0 ? view.paths.filter((path) => TEST_FILE.test(path)) : [];
  const testFiles = new Map(paths.map((path) => [path, scan(view.text(path) ?? "")]));
  const packages = groupBy(paths, directoryOf);

  return modules.map((directory) => ({
    directory,
    accepts: TEST_FILE,
    collects: (path) => (/(^|\/)(testdata\/|[_.])/.test(relativeTo(directory, path)) ? false : undefined),
    select: byFile((files) =>
      [...groupBy(files, (file) => testFiles.get(file)?.tags ?? "")].flatMap(([tags, tagged]) => {
        const goTest = ["go", "test", ...(tags === "" ? [] : ["-tags", tags])];
        const runs = [...groupBy(tagged, directoryOf)].map(([folder, selected]) => {
          const names = selected.map((file) => testFiles.get(file)?.names);
          const isPart = selected.length < (packages.get(folder)?.length ?? 0) && !names.includes(undefined);
          const target = folder === directory ? "." : `./${relativeTo(directory, folder)}`;
          return { target, names: isPart ? names.flat() : undefined };
        });
        // Whole packages share a command; a pattern is kept to its own package, where alone it is exact.
        return [...groupBy(runs, ({ names }) => names)].flatMap(([names, group]) => {
          const targets = group.map(({ target }) => target);
          if (names === undefined) return inBatches(targets).map((batch) => [...goTest, ...batch]);
          return inBatches(names).map((batch) => [...goTest, "-run", `^(${batch.join("|")})$`, ...targets]);
        });
      }),
    ),
  }));
};

function scan(text: string): TestFile {
  const names = [...text.matchAll(/^func\s+((?:Test|Fuzz|Example)[\p{L}\d_]*)\s*\(/gmu)].map((match) => match[1]!);
  // TestMain, a suite's methods and Ginkgo's specs all run under the names of other tests.
  const isShared =
    names.length === 0 || names.includes("TestMain") || /^(func\s*\([^)]*\)\s*Test|var _ = \S*Describe)/m.test(text);
  const constraint = /^\/\/go:build (.*)/m.exec(text)?.[1]?.replace(/!\s*(\([^)]*\)|[\w.]+)/g, "") ?? "";
  const tags = constraint.match(/[\w.]+/g)?.filter((tag) => !BUILT_IN_TAG.test(tag)) ?? [];
  return { names: isShared ? undefined : names, tags: tags.join(",") };
}
