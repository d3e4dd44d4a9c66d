import type { Configuration } from "../configuration/types";
import { type Facts, Flag } from "../facts/facts";
import type { LanguageRules, Role } from "../facts/rules";
import type { Runners } from "../testing/runners/runners";

/** The configuration has the first say, then the runner's own patterns, then the language's conventions. */
export function roleOf(
  path: string,
  rules: LanguageRules,
  facts: Facts,
  configuration: Configuration,
  runners: Runners,
): Role {
  if (configuration.tests(path)) return "test";
  const conventional = rules.files.roleOf(path);
  const declaresTests = (facts.definitions[0]!.flags & Flag.Test) !== 0;
  if (conventional === "source") return declaresTests && runners.collects(path) ? "test" : "source";
  const isCollected = runners.collects(path) ?? (conventional === "test" || declaresTests);
  return isCollected ? "test" : "support";
}
