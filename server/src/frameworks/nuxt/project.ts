// What Nuxt imports and runs by its place. The auto-import plug-ins for Vite work alike.
import { joinPath } from "../../base/paths";
import { FOR_A_LIBRARY } from "../../facts/channels";
import { AUTO_IMPORTS, type ModuleLookup, type ModuleTarget, type PlacedEnd } from "../../facts/rules";
import { filesUnder } from "../../projects/declarations";
import type { FileView } from "../../repository/types";
import type { LookupExtension } from "../framework";
import { foldersIn, homeOf, homesOf, pathFrom, runForEveryRequest, servedAt } from "../routing/files";

const SCRIPT = /(?<!\.(d|test|spec))\.m?[jt]sx?$/;
const EXTENSIONS = /(\.(client|server|global))?\.\w+$/;

interface Project {
  /** Where `~` points. */
  source: string;
  scripts: string[];
  serverScripts: string[];
  /** By the name that their default export is known under. */
  named: Map<string, string>;
}

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const wordsOf = (path: string): string[] => path.split(/[/_.-]|(?<=[a-z\d])(?=[A-Z])/).map(capitalised);

/** `base/form/FormInput.vue` is `BaseFormInput`: the folders' words, without those that the file's name repeats. */
function componentName(path: string): string {
  const parts = path
    .replace(EXTENSIONS, "")
    .replace(/\/index$/, "")
    .split("/");
  const [own, before] = [wordsOf(parts.pop()!).join(""), wordsOf(parts.join("/"))];
  const repeated = before.findIndex((_, at) => own.startsWith(before.slice(at).join("")));
  return (repeated < 0 ? before : before.slice(0, repeated)).join("") + own;
}

function readProject(view: FileView, home: string, isNuxt: boolean): Project {
  const configuration = joinPath(home, isNuxt ? "nuxt.config" : "vite.config");
  const usual = isNuxt
    ? filesUnder(view, joinPath(home, "app")).some((path) => /\.vue$|\/(composables|utils)\//.test(path))
      ? "app"
      : ""
    : "src";
  const source = joinPath(home, foldersIn(view, configuration, "srcDir")[0] ?? usual);
  const layers = filesUnder(view, joinPath(home, "layers")).flatMap(
    (path) => /^(.*)\/nuxt\.config\.\w+$/.exec(path)?.[1] ?? [],
  );
  const roots = [...new Set([source, home, ...layers.flatMap((layer) => [layer, `${layer}/app`])])];
  const under = (...folders: string[]): string[] =>
    roots.flatMap((root) => folders.flatMap((folder) => filesUnder(view, joinPath(root, folder))));
  const configured = foldersIn(view, configuration, "dirs").map((folder) => folder.replace(/^[~@]+\/|\/\*.*/g, ""));
  const scripts = (...folders: string[]): string[] =>
    [...new Set(under(...folders))].filter((path) => SCRIPT.test(path));
  const project: Project = {
    source,
    scripts: scripts(
      ...configured,
      ...(isNuxt ? ["composables", "utils", "stores", "shared/utils", "shared/types"] : []),
    ),
    serverScripts: scripts("server/utils", "shared/utils", "shared/types", ...configured),
    named: new Map(),
  };
  for (const path of [...project.scripts, ...project.serverScripts]) {
    const name = componentName(path.replace(/.*\/(?!index\.)/, ""));
    project.named.set(name.charAt(0).toLowerCase() + name.slice(1), path);
  }
  const components = under("components", ...configured).filter((path) => path.endsWith(".vue"));
  // A project may switch the folders' prefix off, so the file's own name counts where it is free.
  for (const path of components) project.named.set(componentName(path.replace(/.*\/(?!index\.)/, "")), path);
  for (const path of components) project.named.set(componentName(path.replace(/^(.*?\/)?components\//, "")), path);
  return project;
}

export function readProjects(view: FileView, language: ModuleLookup): LookupExtension | undefined {
  const applications = homesOf(view, "nuxt", /^nuxt\./).filter((home) => !/(^|\/)layers\/[^/]+$/.test(home));
  const homes = [...applications, ...homesOf(view, "unplugin-(auto-import|vue-components)")];
  if (homes.length === 0) return undefined;
  const projects = new Map(homes.map((home) => [home, readProject(view, home, applications.includes(home))]));

  function resolve(specifier: string, from: string): ModuleTarget | undefined {
    const home = /^[:#~@]/.test(specifier) ? homeOf(homes, from) : undefined;
    if (home === undefined) return undefined;
    const { source, scripts, serverScripts, named } = projects.get(home)!;
    if (specifier === AUTO_IMPORTS || specifier === "#imports")
      return { files: pathFrom(home, from).startsWith("server/") ? serverScripts : scripts };
    if (specifier.startsWith(AUTO_IMPORTS)) {
      const name = specifier.slice(AUTO_IMPORTS.length);
      const file = named.get(name) ?? named.get(name.replace(/^Lazy/, ""));
      return file === undefined ? "foreign" : { files: [file] };
    }
    if (/^#(app|build|ui)\b/.test(specifier)) return "foreign";
    const [, alias, rest] = /^(~~\/|@@\/|[~@]\/|#(?=shared\/|server\/))(.*)/.exec(specifier) ?? [];
    const target = alias && language.resolve(`./${rest}`, joinPath(alias.length === 2 ? source : home, "_"));
    return typeof target === "object" ? target : undefined;
  }

  return {
    resolve,
    endsOf(path, role, definitions): PlacedEnd[] {
      const home = role === "source" ? homeOf(applications, path) : undefined;
      if (home === undefined) return [];
      const [, api = "", route, method = ""] =
        /^server\/(?:(api\/)|routes\/)(.+?)(?:\.(get|post|put|patch|delete))?\.\w+$/.exec(pathFrom(home, path)) ?? [];
      if (route) return servedAt(definitions, method.toUpperCase(), api + route);
      const { source } = projects.get(home)!;
      const place = pathFrom(path.startsWith(`${source}/`) ? source : home, path);
      if (place.startsWith("pages/"))
        return servedAt(definitions, "GET", place.slice("pages/".length).replace(EXTENSIONS, ""));
      const ends = /^((server\/)?(middleware|plugins)\/|layouts\/|(app|error)\.vue$)/.test(place)
        ? runForEveryRequest(definitions)
        : [];
      // A test in Nuxt's own environment starts the plug-ins with no request.
      return place.startsWith("plugins/")
        ? [...ends, ...ends.map((end) => ({ ...end, channel: FOR_A_LIBRARY }))]
        : ends;
    },
  };
}
