// What a framework supplies: plug-ins that write facts while a file is walked, and what it makes of a file's place.
import type { FrameworkRules, ModuleLookup, ModuleTarget } from "../facts/rules";
import type { Plugins } from "../languages/plugins";
import type { FileView } from "../repository/types";

/** What a framework adds to the module lookup of one state of the repository. */
export interface LookupExtension extends Pick<ModuleLookup, "alsoLoads" | "endsOf"> {
  /** Asked before the language, which decides where this gives no answer. */
  resolve?(specifier: string, from: string): ModuleTarget | undefined;
}

export interface Framework extends FrameworkRules {
  /** The families of the languages that it is used from. */
  readonly families: readonly (keyof Plugins)[];
  /** Undefined where the repository's paths and manifests do not show it in use. `view` is valid only during the call. */
  lookup?(view: FileView, language: ModuleLookup): LookupExtension | undefined;
  /**
   * Added to the prelude of its language: what its library's functions return, and which methods its base classes
   * call. The member `Name` of any module of the package `library` is declared as `library__Name`.
   */
  readonly declarations?: string;
  /** Loaded on demand. Facts are cached by content, so a plug-in may depend on nothing but the file's text. */
  readonly plugins?: { readonly [Family in keyof Plugins]?: () => Promise<{ plugin: Plugins[Family] }> };
}
