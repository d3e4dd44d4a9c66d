// Python requirements, as pyproject.toml, setup.cfg and requirements files write them.
import { type Dependency, pathFrom, type Scope } from "../declarations";

export const REQUIREMENTS_FILE = /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]+)\.txt$/;

/** Case, and which of "-", "_" and "." is used, do not tell distributions apart. */
export function normalisedName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** `base` is the file that relative paths start from. Undefined for options, URLs and archives. */
export function parseRequirement(
  line: string,
  scope: Scope,
  manifest: string,
  base = manifest,
): Dependency | undefined {
  const requirement = line
    .replace(/(^|\s)#.*|;.*/, "")
    .trim()
    .replace(/^(-e|--editable)[\s=]*/, "");
  const location = requirement
    .replace(/^[\w.-]+\s*(\[[^\]]*\])?\s*@\s*/, "")
    .replace(/^["']|["']$/g, "")
    // PDM and Hatch have placeholders for the project's folder.
    .replace(/^(file:\/*)?(\$\{PROJECT_ROOT\}|\{root:uri\})/, ".")
    .replace(/^file:(\/\/)?/, "./")
    .replace(/#.*|\[[^\]]*\]$/g, "");
  if (/^-|^[\w+]+:|^\.\/\/|\.(whl|zip|tar\.gz)$/.test(location)) return undefined;
  if (/^\.|^[\w.-]+\//.test(location) || (/^\s*(-e|--editable)/.test(line) && location !== ""))
    return { manifest, scope, directory: pathFrom(base, location) };
  const name = /^[A-Za-z\d][\w.-]*/.exec(requirement)?.[0];
  return name === undefined ? undefined : { manifest, scope, name: normalisedName(name) };
}
