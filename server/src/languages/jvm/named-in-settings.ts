// Classes that a resource names, like a service in `META-INF/services` or a bean in XML.
import { append } from "../../base/collections";
import { stemOf } from "../../base/paths";
import type { FileView } from "../../repository/types";

const RESOURCE =
  /\/main\/(resources\/(META-INF\/.+|[^/]+\.(xml|properties|ya?ml))|webapp\/WEB-INF\/[^/]+\.xml|AndroidManifest\.xml)$/;
const MAX_FILES = 200;
const CLASS_NAME = /\b((?:[a-z]\w*\.)+)([A-Z]\w*)/g;

/** By file, then by the class in it: the resource that names it. */
export function readNamedInSettings(view: FileView): Map<string, Map<string, string>> {
  const named = new Map<string, Map<string, string>>();
  const resources = view.paths.filter((path) => RESOURCE.test(`/${path}`)).slice(0, MAX_FILES);
  const sources = new Map<string, string[]>();
  for (const path of resources.length > 0 ? view.paths : [])
    if (/\.(java|kt)$/.test(path)) append(sources, stemOf(path), path);
  for (const resource of resources) {
    for (const [, packageName, name] of (view.text(resource) ?? "").matchAll(CLASS_NAME)) {
      const ending = `/${packageName!.replaceAll(".", "/")}${name}.`;
      for (const file of sources.get(name!)?.filter((path) => `/${path}`.includes(ending)) ?? [])
        named.set(file, new Map([[name!, resource]]));
    }
  }
  return named;
}
