// mix.exs, which is code and is read as text: a path that is built at run time is counted, not followed.
import { directoryOf } from "../../base/paths";
import { type Dependency, type Ecosystem, named, pathFrom, type Scope } from "../declarations";

const STRING_OR_COMMENT = /"""[\s\S]*?"""|"(?:[^"\\]|\\.)*"|#.*/g;
/** A tuple, with the interpolations and tuples directly inside it. */
const TUPLE = /\{((?:[^{}]|\{[^{}]*\})*)\}/g;

export const mix: Ecosystem = {
  fileNames: /^mix\.(exs|lock)$/,
  read(manifests, found) {
    for (const [manifest, code] of found.parseEach(named(manifests, "mix.exs"), withoutComments)) {
      const name = /\bapp:\s*:(\w+)/.exec(code)?.[1];
      if (/\bapps_path:/.test(code)) {
        found.workspaces.push({ directory: directoryOf(manifest), files: ["mix.exs", "mix.lock"] });
        if (!/\bapp:\s/.test(code)) continue;
      }
      const dependencies: Dependency[] = [];
      let missed = 0;
      for (const [, tuple = ""] of code.matchAll(TUPLE)) {
        const sibling = /\bin_umbrella:\s*true/.test(tuple);
        if (!sibling && !/,\s*\[?\s*path:/.test(tuple)) continue;
        const application = /^\s*:(\w+)\s*,/.exec(tuple)?.[1];
        const path = /\bpath:\s*"([^"#]*)"\s*(?:[,\]]|$)/.exec(tuple)?.[1];
        const scope = scopeOf(tuple);
        if (path !== undefined) dependencies.push({ manifest, scope, directory: pathFrom(manifest, path) });
        // Mix finds a sibling in the folder of the dependency's name.
        else if (sibling && application)
          dependencies.push({ manifest, scope, directory: pathFrom(manifest, `../${application}`) });
        else missed++;
      }
      if (missed > 0) found.complain(manifest, `${missed} of its local dependencies cannot be read without running it`);
      found.addProject(manifest, name, dependencies);
    }
  },
};

function withoutComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, (token) => (token.startsWith("#") || token.startsWith('"""') ? "" : token));
}

function scopeOf(tuple: string): Scope {
  const environments = /\bonly:\s*(\[[^\]]*\]|:\w+|~w[([][^)\]]*)/.exec(tuple)?.[1];
  if (environments !== undefined && /^(~w|dev|test|[\s:,[\](])*$/.test(environments)) return "dev";
  if (/\boptional:\s*true/.test(tuple)) return "optional";
  return /\bruntime:\s*false/.test(tuple) ? "build" : "runtime";
}
