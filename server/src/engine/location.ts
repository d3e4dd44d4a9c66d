// Turns the paths and subjects that a user gives into paths from the repository's root.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { UserError } from "../base/errors";

/** Where the user stands, and the root of the repository around it. */
export interface Location {
  directory: string;
  root: string;
}

/** A path is taken from where the user stands if it exists there, and otherwise from the root, as output prints it. */
export function repositoryPath(given: string, { directory, root }: Location): string {
  const nearby = resolve(directory, given);
  const absolute = existsSync(nearby) || /^\.\.?([/\\]|$)/.test(given) ? nearby : resolve(root, given);
  // The root is a real path. The file itself may be a link, which is not followed.
  const real = existsSync(dirname(absolute)) ? join(realpathSync(dirname(absolute)), basename(absolute)) : absolute;
  const path = relative(root, real).replaceAll(sep, "/");
  if (/^\.\.(\/|$)/.test(path) || isAbsolute(path))
    throw new UserError(`${given} is outside the repository ${root}; give a path inside it`);
  return path;
}

/** Makes the file of `file:line`, `file:name` or `file` relative to the root. A bare name stays as it is. */
export function repositorySubject(subject: string, location: Location): string {
  const [, file = "", rest = ""] = /^((?:[A-Za-z]:[/\\])?[^:]*)(.*)$/s.exec(subject)!;
  const isPath = /[/\\]/.test(file) || (file.includes(".") && existsSync(resolve(location.directory, file)));
  return isPath ? repositoryPath(file, location) + rest : subject;
}
