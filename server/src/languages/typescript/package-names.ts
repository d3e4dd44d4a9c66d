// Tells a library's specifier from one that nothing accounts for.
import { type Table, tableAt } from "../../base/data";
import { isOneOf } from "../word-list";

const isNodeModule = isOneOf(`
  assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events
  fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
  string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib`);

/** Runtimes, registries and test runners supply these with no line in a manifest. */
const SUPPLIED =
  /^((node|bun|npm|jsr|https?|data|astro|cloudflare):|(vitest|@jest\/globals|vscode|electron|bun|k6)(\/|$))/;
const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

export const packageNameOf = (specifier: string): string => /^(@[^/]*\/)?[^/]*/.exec(specifier)![0];

/** Package managers hoist, so what any manifest of the repository depends on counts. */
export function libraryTest(manifests: readonly Table[]): (specifier: string) => boolean {
  const declared = new Set(
    manifests.flatMap((json) => DEPENDENCY_FIELDS.flatMap((field) => Object.keys(tableAt(json, field)))),
  );
  return (specifier) => {
    const name = packageNameOf(specifier);
    return declared.has(name) || declared.has(`@types/${name}`) || isNodeModule(name) || SUPPLIED.test(specifier);
  };
}
