// What a framework supplies: plug-ins that write facts while a file is walked, and what it makes of a file's place.
import type { FrameworkRules } from "../facts/rules";
import type { Plugins } from "../languages/plugins";

export interface Framework extends FrameworkRules {
  /** The families of the languages that it is used from. */
  readonly families: readonly (keyof Plugins)[];
  /** Loaded on demand. Facts are cached by content, so a plug-in may depend on nothing but the file's text. */
  readonly plugins?: { readonly [Family in keyof Plugins]?: () => Promise<{ plugin: Plugins[Family] }> };
}
