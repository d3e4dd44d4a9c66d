// Definitions that a manifest or a settings file names by dotted path, such as `serve = "shop.cli:main"`.
import type { ModuleTarget } from "../../facts/rules";
import type { FileView } from "../../repository/types";

const SETTINGS_FILE = /(^|\/)(pyproject\.toml|setup\.(cfg|py)|Procfile|[^/]+\.(ini|ya?ml))$/;
const NOT_SETTINGS = /(^|\/)(\.[^/]+|docs?|tests?|node_modules|fixtures|locales?)\/|lock|compose|openapi|mkdocs/;
const MAX_FILES = 60;
const DOTTED_PATH = /(?<![\w./-])([a-z_]\w*(?:\.[a-z_]\w*)*)[.:]([A-Za-z_]\w*)(?![\w/-])/g;

/** By file, then by the name in it: the settings file that names it. */
export function readNamedInSettings(
  view: FileView,
  resolve: (specifier: string, from: string) => ModuleTarget,
): Map<string, Map<string, string>> {
  const named = new Map<string, Map<string, string>>();
  const candidates = view.paths.filter((path) => SETTINGS_FILE.test(path) && !NOT_SETTINGS.test(path));
  for (const path of candidates.sort((a, b) => a.split("/").length - b.split("/").length).slice(0, MAX_FILES)) {
    for (const [written, module, name] of (view.text(path) ?? "").matchAll(DOTTED_PATH)) {
      // In `setup.py`, a dotted name without a colon is code.
      const target = path.endsWith(".py") && !written.includes(":") ? "foreign" : resolve(module!, path);
      for (const file of typeof target === "object" && "files" in target ? target.files : [])
        named.set(file, (named.get(file) ?? new Map<string, string>()).set(name!, path));
    }
  }
  return named;
}
