// The layers that a project tests only from outside, through a browser or a running server. No chain leads from such a
// test to the code, so "no test reaches this" would be said of every caller there, and be wrong for many.
import { append } from "../base/collections";
import { EdgeUse, type SourceFile } from "../graph/model";
import type { Context } from "./context";
import { Topic } from "./derived";

const FROM_OUTSIDE = /(^|[/._-])(e2e|cypress|playwright|cy|acceptance|smoke)[/._-]/i;
/** No request gets to these. */
const NOT_SERVED = /(^|\/)(scripts?|bin|tools?|cli|jobs|workers|migrations|db)$/;
const MIN_OUTSIDE_TESTS = 3;
const MIN_LAYER_FILES = 20;
/** A layer with unit tests for more of its files than this is meant to have them. */
const MAX_SHARE_UNIT_TESTED = 0.05;

const LAYERS = new Topic<object, ReadonlySet<string>>((_, { stale }) => [...stale].every(({ parent }) => parent));

/** The first folder below the project and its `src`, such as `web/src/components`. */
function layerOf({ projects }: Context, { path }: SourceFile): string | undefined {
  const project = projects.projectOf(path) ?? ".";
  const start = project === "." ? 0 : project.length + 1;
  const folders = /^(src\/)?[^/]+(?=\/)/.exec(path.slice(start))?.[0];
  return folders && !NOT_SERVED.test(folders) ? path.slice(0, start) + folders : undefined;
}

const isImportedByTest = ({ module }: SourceFile): boolean =>
  module.incoming.some(({ use, file, origin }) => use === EdgeUse.Load && origin === "name" && file.role === "test");

const importsSource = ({ edges }: SourceFile): boolean =>
  edges.some(({ use, to, origin }) => use === EdgeUse.Load && origin === "name" && to?.file.rules && !to.isTestCode);

function layersOf(context: Context): Set<string> {
  const { derived, projects, graph } = context;
  const outside = derived.reach.testFiles.filter((test) => FROM_OUTSIDE.test(test.path) && !importsSource(test));
  if (outside.length < MIN_OUTSIDE_TESTS) return new Set();
  const counts = new Map<string | undefined, SourceFile[]>();
  for (const test of outside) append(counts, projects.projectOf(test.path), test);
  const layers = new Map<string, SourceFile[]>();
  for (const file of graph.sources) {
    const tests = file.role === "source" ? counts.get(projects.projectOf(file.path)) : undefined;
    const layer = tests && tests.length >= MIN_OUTSIDE_TESTS ? layerOf(context, file) : undefined;
    if (layer) append(layers, layer, file);
  }
  const isUntested = (files: SourceFile[]): boolean =>
    files.length >= MIN_LAYER_FILES && files.filter(isImportedByTest).length <= files.length * MAX_SHARE_UNIT_TESTED;
  return new Set([...layers].flatMap(([layer, files]) => (isUntested(files) ? [layer] : [])));
}

/** The file's layer, if that is tested only from outside. Critical code is held to more. */
export function layerTestedFromOutside(context: Context, file: SourceFile): string | undefined {
  const layers = context.derived.remember(LAYERS, context.projects, () => layersOf(context));
  const layer = layers.size > 0 && !context.configuration.critical(file.path) ? layerOf(context, file) : undefined;
  return layer && layers.has(layer) ? layer : undefined;
}
