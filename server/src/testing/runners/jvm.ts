// Maven and Gradle, which select tests by class. Both run from the root of the build, through its wrapper if it has one.
import { directoriesAbove, directoryOf, fileNameOf, joinPath } from "../../base/paths";
import { Declarations, isUnder, named } from "../../projects/declarations";
import { readBuilds } from "../../projects/ecosystems/gradle";
import type { FileView } from "../../repository/types";
import { byFile, groupBy, inBatches, nearestAbove, relativeTo, type RunnerReader } from "./runner";

const SOURCE = /\.(java|kt|groovy|scala)$/;
const LAYOUT = /(?:^|\/)src\/(\w+)\/(?:java|kotlin|groovy|scala)\/(.*)\.\w+$/;
const INTEGRATION_TEST = /(^|\/)(IT[A-Z][^/]*|[^/]*IT(Case)?)\.\w+$/;

export const readMaven: RunnerReader = (view, projects) => {
  const poms = new Map(named(projects.manifests, "pom.xml").map((path) => [directoryOf(path), view.text(path) ?? ""]));
  if (poms.size === 0) return [];
  const classesOf = readClasses(view);
  const rootOf = (module: string): string => {
    const aggregator = [...directoriesAbove(module)].find((above) =>
      [...(poms.get(above) ?? "").matchAll(/<module>\s*(.*?)\s*<\/module>/g)].some(
        ([, path]) => joinPath(above, path!) === module,
      ),
    );
    return aggregator === undefined ? module : rootOf(aggregator);
  };
  return [...groupBy(poms.keys(), rootOf)].map(([directory, modules]) => {
    const program = wrapperOr("mvn", "mvnw", directory, view);
    const hasFailsafe = modules.some((module) => poms.get(module)!.includes("maven-failsafe-plugin"));
    const moduleOf = (file: string): string => nearestAbove(file, (above) => modules.includes(above)) ?? directory;
    return {
      directory,
      accepts: SOURCE,
      select: byFile((files) =>
        [...groupBy(files, (file) => hasFailsafe && INTEGRATION_TEST.test(file))].flatMap(([isIntegration, group]) =>
          inBatches(group).map((batch) => {
            const classes = batch.flatMap(classesOf).join(",");
            const owners = [...new Set(batch.map((file) => relativeTo(directory, moduleOf(file)) || "."))];
            // The modules that are built along the way hold none of these tests, which must not fail them.
            const lenient = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
            const scope = modules.length > 1 ? ["-pl", owners.map(asModule).join(","), "-am", ...lenient] : [];
            if (!isIntegration) return [program, "-B", "test", `-Dtest=${classes}`, ...scope];
            const onlyIntegration = [
              "-Dtest=NoUnitTest",
              "-Dit.failIfNoSpecifiedTests=false",
              "-Dfailsafe.failIfNoSpecifiedTests=false",
            ];
            return [
              program,
              "-B",
              "verify",
              `-Dit.test=${classes}`,
              ...new Set([...onlyIntegration, ...scope, ...lenient]),
            ];
          }),
        ),
      ),
    };
  });
};

/** Maven reads a leading "-" or "!" as "leave this module out". */
const asModule = (path: string): string => (/^[-!+?]/.test(path) ? `./${path}` : path);

export const readGradle: RunnerReader = (view, projects) => {
  const builds = readBuilds(projects.manifests, new Declarations(view));
  if (builds.length === 0) return [];
  const classesOf = readClasses(view);
  return builds.map(({ root, directories }) => {
    const program = wrapperOr("gradle", "gradlew", root, view);
    const deepestFirst = [...directories]
      .map(([path, directory]) => ({
        path,
        directory,
        isAndroid: view.has(joinPath(directory, "src/main/AndroidManifest.xml")),
      }))
      .sort((a, b) => b.directory.length - a.directory.length);
    const taskOf = (file: string): string => {
      const project = deepestFirst.find(({ directory }) => isUnder(file, directory));
      const sourceSet = LAYOUT.exec(file)?.[1] ?? "test";
      const task =
        sourceSet === "commonTest"
          ? "jvmTest"
          : sourceSet.endsWith("Test")
            ? sourceSet
            : project?.isAndroid
              ? "testDebugUnitTest"
              : "test";
      return `${project?.path.replace(/^:$/, "") ?? ""}:${task}`;
    };
    return {
      directory: root,
      // Instrumented tests need a device, and take no --tests.
      accepts: { test: (path) => SOURCE.test(path) && LAYOUT.exec(path)?.[1] !== "androidTest" },
      select: byFile((files) =>
        inBatches(files).map((batch) => [
          program,
          ...[...groupBy(batch, taskOf)].flatMap(([task, group]) => [
            task,
            ...group.flatMap(classesOf).flatMap((name) => ["--tests", name]),
          ]),
        ]),
      ),
    };
  });
};

function wrapperOr(program: string, wrapper: string, directory: string, view: FileView): string {
  return view.has(joinPath(directory, wrapper)) ? `./${wrapper}` : program;
}

/** A Java file's path names its class. Kotlin's need not, so those are read. */
function readClasses(view: FileView): (file: string) => string[] {
  const declared = new Map<string, string[]>();
  for (const path of view.paths.filter((name) => name.endsWith(".kt") && /test/i.test(LAYOUT.exec(name)?.[1] ?? ""))) {
    const text = view.text(path) ?? "";
    const prefix = /^package\s+([\w.`]+)/m.exec(text)?.[1]?.replaceAll("`", "").concat(".") ?? "";
    const classes = [...text.matchAll(/^(?:(?:@\S+|public|internal|open|final)\s+)*(?:class|object)\s+(\w+)/gm)];
    if (classes.length > 0)
      declared.set(
        path,
        classes.map(([, name]) => prefix + name),
      );
  }
  return (file) =>
    declared.get(file) ?? [LAYOUT.exec(file)?.[2]?.replaceAll("/", ".") ?? fileNameOf(file).replace(SOURCE, "")];
}
