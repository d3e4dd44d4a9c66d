import { type Draft, FactsBuilder } from "../../syntax/facts-builder";
import type { GoHooks } from "./plugin";

/** The state of one walk over a Go file. */
export class Walk extends FactsBuilder {
  /** The variables of the top level, in order. */
  readonly variables: Draft[] = [];
  hooks: readonly GoHooks[] = [];
}
