import { FactsBuilder } from "../../syntax/facts-builder";
import type { GoHooks } from "./plugin";

/** The state of one walk over a Go file. */
export class Walk extends FactsBuilder {
  hooks: readonly GoHooks[] = [];
}
