// Which changed files reach nothing. Whether source imports the file is for the caller to check.
import { fileNameOf } from "../base/paths";
import type { Configuration } from "../configuration/types";
import { isUnderTestFolder } from "./folders";
import type { ProjectGraph } from "./projects";

const DOCUMENT = /\.(md|mdx|markdown|rst|adoc|txt)$|^(readme|changelog|authors|contributors)$/i;
// A suffix starts with a capital or a digit, so LICENSE-MIT is a licence and LICENSE.js is code.
const LICENCE = /^((UN)?LICEN[CS]E|[Ll]icen[cs]e$|COPYING|COPYRIGHT|NOTICE|PATENTS)([-_.][A-Z\d][A-Za-z\d]*)*$/;
const SETTINGS =
  /^(\.editorconfig|\.git(ignore|attributes|keep|message|-blame-ignore-revs)|\.mailmap|CODEOWNERS)$|\.(code-workspace|iml)$/;
/** Our own configuration, and a picture or findings that were saved from here. */
const OWN_FILE = /^\.blast-radius\.toml$|^blast-radius\b.*\.(svg|sarif)$/;
const SETTINGS_FOLDER = /(^|\/)\.(vscode|idea|zed|fleet|vs)\//;

export function isInert(path: string, configuration: Configuration, projects: ProjectGraph): boolean {
  if (projects.isManifest(path) || isUnderTestFolder(path) || configuration.tests(path)) return false;
  const name = fileNameOf(path);
  return (
    DOCUMENT.test(name) ||
    LICENCE.test(name) ||
    SETTINGS.test(name) ||
    OWN_FILE.test(name) ||
    SETTINGS_FOLDER.test(path) ||
    configuration.inert(path)
  );
}
