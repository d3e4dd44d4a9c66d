// node:test, where a script starts it or a test file imports it.
import { asArgument, byFile, groupBy, inBatches, relativeTo, type Runner } from "../runner";
import { globMatcher, JAVASCRIPT, type Package } from "./package";
import { carriedFlags, valuesOf } from "./scripts";

const CARRIED =
  /^(require|import|loader|conditions|env-file|no-warnings|experimental-(?!test-(coverage|snapshots)).*)$/;

export function readNodeTest(owner: Package): Runner[] {
  const { directory } = owner;
  return ["node", "tsx"].flatMap((program) =>
    owner
      .invocationsOf(new RegExp(`^${program}$`))
      .filter(({ flags }) => flags.has("test"))
      .map((invocation): Runner => {
        const isNamed = globMatcher(invocation.operands, directory);
        const flags = [
          ...invocation.nodeOptions,
          ...carriedFlags(invocation, CARRIED, { r: "require", C: "conditions" }),
        ];
        return {
          ...nodeTest(directory, [...(program === "node" ? [program] : owner.launcher(program)), ...flags]),
          // What a folder or a glob stands for differs between shells and between versions of Node.
          collects: (path) => isNamed(path) || undefined,
          setupFiles: owner.modulesNamed(valuesOf(invocation, "import", "require", "r"), directory),
        };
      }),
  );
}

export function nodeTest(directory: string, start: readonly string[]): Runner {
  return {
    directory,
    accepts: JAVASCRIPT,
    select: byFile((files) => {
      const paths = files.map((file) => asArgument(relativeTo(directory, file)));
      // After --test, Node 20 takes a path literally and later versions take it as a glob; a file run by itself works in all.
      return [...groupBy(paths, (path) => /^\.\/-|[*?[\]{}()!]/.test(path))].flatMap(([isAwkward, group]) =>
        isAwkward
          ? group.map((path) => [...start, path])
          : inBatches(group).map((batch) => [...start, "--test", ...batch]),
      );
    }),
  };
}
