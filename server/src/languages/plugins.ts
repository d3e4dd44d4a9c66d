// What each language lets a framework hook into. A language's `plugin.ts` is all of it that a framework may import.
import type { CSharpPlugin } from "./csharp/plugin";
import type { ElixirPlugin } from "./elixir/plugin";
import type { GoPlugin } from "./go/plugin";
import type { JvmPlugin } from "./jvm/plugin";
import type { PythonPlugin } from "./python/plugin";
import type { TypeScriptPlugin } from "./typescript/plugin";

/** By the family of the language. */
export interface Plugins {
  dotnet: CSharpPlugin;
  elixir: ElixirPlugin;
  go: GoPlugin;
  javascript: TypeScriptPlugin;
  jvm: JvmPlugin;
  python: PythonPlugin;
}

export type LoadedPlugins = { readonly [Family in keyof Plugins]?: readonly Plugins[Family][] };
