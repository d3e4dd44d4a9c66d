// The only place that names the frameworks.
import { append } from "../base/collections";
import type { ModuleLookup } from "../facts/rules";
import type { LoadedPlugins } from "../languages/plugins";
import type { FileView } from "../repository/types";
import { firstAnswer } from "../syntax/plugin";
import { alembic } from "./alembic/framework";
import { aspNet } from "./aspnet/framework";
import { angular } from "./angular/framework";
import { builtPackage } from "./built-package/framework";
import { celery } from "./celery/framework";
import { django } from "./django/framework";
import { express } from "./express/framework";
import { fastapi } from "./fastapi/framework";
import { flask } from "./flask/framework";
import type { Framework } from "./framework";
import { goHttp } from "./go-http/framework";
import { httpClients } from "./http-clients/framework";
import { junit } from "./junit/framework";
import { mediatR } from "./mediatr/framework";
import { jest } from "./jest/framework";
import { nest } from "./nest/framework";
import { next } from "./next/framework";
import { nuxt } from "./nuxt/framework";
import { phoenix } from "./phoenix/framework";
import { pydantic } from "./pydantic/framework";
import { remix } from "./remix/framework";
import { singlePage } from "./single-page/framework";
import { spring } from "./spring/framework";
import { sqlAlchemy } from "./sqlalchemy/framework";
import { svelteKit } from "./sveltekit/framework";

export const FRAMEWORKS: readonly Framework[] = [
  // One a line. Where two would answer the same hook, the first does.
  alembic,
  django,
  sqlAlchemy,
  celery,
  pydantic,
  express,
  fastapi,
  flask,
  goHttp,
  angular,
  nest,
  next,
  nuxt,
  jest,
  builtPackage,
  phoenix,
  remix,
  singlePage,
  spring,
  mediatR,
  aspNet,
  junit,
  svelteKit,
  httpClients,
];

const byFamily = new Map<string, Framework[]>();
for (const framework of FRAMEWORKS) for (const family of framework.families) append(byFamily, family, framework);

export const frameworksOf = (family: string): readonly Framework[] => byFamily.get(family) ?? [];

export const libraryDeclarationsOf = (family: string): string =>
  frameworksOf(family)
    .map(({ declarations = "" }) => declarations)
    .join("");

/** A language's module lookup, with what the frameworks in use add to it. */
export function withFrameworks(language: ModuleLookup, family: string, view: FileView): ModuleLookup {
  const extensions = frameworksOf(family).flatMap((framework) => framework.lookup?.(view, language) ?? []);
  if (extensions.length === 0) return language;
  const all = [language, ...extensions];
  const overrides: ModuleLookup = {
    resolve: (specifier, from) =>
      firstAnswer(extensions, (each) => each.resolve?.(specifier, from)) ?? language.resolve(specifier, from),
    alsoLoads: (path) => all.flatMap((each) => each.alsoLoads?.(path) ?? []),
    endsOf: (path, role, definitions) => all.flatMap((each) => each.endsOf?.(path, role, definitions) ?? []),
  };
  return Object.assign(Object.create(language) as ModuleLookup, overrides);
}

const loaded = new Map<string, Promise<LoadedPlugins>>();

async function load(family: string): Promise<LoadedPlugins> {
  const loaders = FRAMEWORKS.flatMap(({ plugins }) => plugins?.[family as keyof LoadedPlugins] ?? []);
  return { [family]: await Promise.all(loaders.map(async (loader) => (await loader()).plugin)) };
}

export function pluginsOf(family: string): Promise<LoadedPlugins> {
  if (!loaded.has(family)) loaded.set(family, load(family));
  return loaded.get(family)!;
}
