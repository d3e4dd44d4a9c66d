// What a framework may hook into, and use, while a Java or Kotlin file is walked.
import type { Expression } from "../../syntax/expressions";
import type { Range } from "../../syntax/facts-builder";
import type { Plugin } from "../../syntax/plugin";
import type { Declaration, JvmWalk } from "./walk";

export { type Annotation, looksLikePath, textIn } from "./texts";
export type { Declaration, JvmWalk } from "./walk";

export interface Call {
  name: string;
  at: Range;
  /** The source of what it is called on, if anything, and of its arguments. */
  receiver: string | undefined;
  written: string[];
  /** What the arguments evaluate to. */
  given: readonly Expression[];
}

export interface JvmHooks {
  /**
   * For each class, method and field, outermost first, once the whole file is visited. The walk is in its scope, with
   * it as the owner. A hook that explains its annotations gives it an `entry`.
   */
  declaration?(declaration: Declaration, holder: Declaration | undefined): void;
  /** After a call is visited. */
  call?(call: Call): void;
}

export type JvmPlugin = Plugin<JvmWalk, JvmHooks>;
