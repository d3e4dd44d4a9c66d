// The only place that names the frameworks.
import { append } from "../base/collections";
import type { LoadedPlugins } from "../languages/plugins";
import { alembic } from "./alembic/framework";
import { django } from "./django/framework";
import { express } from "./express/framework";
import { fastapi } from "./fastapi/framework";
import { flask } from "./flask/framework";
import type { Framework } from "./framework";
import { goHttp } from "./go-http/framework";
import { httpClients } from "./http-clients/framework";
import { nest } from "./nest/framework";
import { next } from "./next/framework";
import { phoenix } from "./phoenix/framework";
import { remix } from "./remix/framework";
import { spring } from "./spring/framework";
import { svelteKit } from "./sveltekit/framework";

export const FRAMEWORKS: readonly Framework[] = [
  // One a line. Where two would answer the same hook, the first does.
  alembic,
  django,
  express,
  fastapi,
  flask,
  goHttp,
  nest,
  next,
  phoenix,
  remix,
  spring,
  svelteKit,
  httpClients,
];

const byFamily = new Map<string, Framework[]>();
for (const framework of FRAMEWORKS) for (const family of framework.families) append(byFamily, family, framework);

export const frameworksOf = (family: string): readonly Framework[] => byFamily.get(family) ?? [];

const loaded = new Map<string, Promise<LoadedPlugins>>();

async function load(family: string): Promise<LoadedPlugins> {
  const loaders = FRAMEWORKS.flatMap(({ plugins }) => plugins?.[family as keyof LoadedPlugins] ?? []);
  return { [family]: await Promise.all(loaders.map(async (loader) => (await loader()).plugin)) };
}

export function pluginsOf(family: string): Promise<LoadedPlugins> {
  if (!loaded.has(family)) loaded.set(family, load(family));
  return loaded.get(family)!;
}
