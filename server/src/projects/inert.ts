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

const FOR_CI =
  /^\.(github|gitlab|circleci|buildkite|woodpecker|forgejo|gitea|devcontainer|semaphore|tekton)\/|(^|\/)(\.(gitlab-ci|travis|drone|cirrus|woodpecker|readthedocs)|\.?(appveyor|codecov)|(azure|bitbucket)-pipelines[\w.-]*|cloudbuild|buildspec)\.ya?ml$|(^|\/)(Jenkinsfile|renovate\.json5?)$/;
const FOR_CONTAINERS =
  /(^|\/)((Docker|Container)file([.-][\w.-]+)?|[\w.-]*\.([dD]ockerfile|dockerignore)|((docker|podman)-)?compose([.-][\w.-]+)?\.ya?ml|(skaffold|kustomization)\.ya?ml|(k8s|kubernetes|helm)\/.*\.(ya?ml|tpl))$/;

/** Whether only CI or a container reads a file. One among the tests may well be read by them. */
export const isForDeployment = (path: string): boolean =>
  (FOR_CI.test(path) || FOR_CONTAINERS.test(path)) && !isUnderTestFolder(path);

/** A tool reads these by their place, whatever code names them too. */
const READ_BY_A_TOOL =
  /config|settings|^\.|^(application|bootstrap|log(back|4j)|messages|schema|data|import)\b.*\.(properties|ya?ml|xml|sql)$|^(angular|nest-cli|turbo|nx)\./i;

export const isReadByTool = (path: string): boolean => READ_BY_A_TOOL.test(fileNameOf(path));
