// The routes of controllers, what runs around them, and the data and views that they bind.
import { Flag, Kind, ReferenceFlag, Use } from "../../facts/facts";
import { type Annotation, type Declaration, type JvmWalk, textIn } from "../../languages/jvm/plugin";
import { type Expression, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import { textOf } from "../../syntax/text";
import { middleware, serve } from "../routing/routes";

const MAPPING = /^(Get|Post|Put|Patch|Delete|Request)Mapping$/;
const AROUND_HANDLER = /^(ExceptionHandler|ModelAttribute|InitBinder)$/;
const VIEW_NAME = /(?:\breturn\s+|ModelAndView\(\s*|\bsetViewName\(\s*|=\s*)"([\w/-]+)"/g;

const mappingOf = (declaration: Declaration | undefined): Annotation | undefined =>
  declaration?.annotations.find(({ name }) => MAPPING.test(name));

function pathsOf(w: JvmWalk, mapping: Annotation | undefined): (string | Expression)[] {
  const paths = mapping?.valuesOf("value", "path").map((written) => textIn(w, written)) ?? [];
  return paths.length > 0 ? paths : [""];
}

/** Spring fills the parameters from the request, and writes the result out. */
function bind(w: JvmWalk, { parameters, value, at }: Draft): void {
  for (const data of [...parameters, value]) w.refer(Use.Bind, data, at);
}

/** A member of a class that has routes, or that advises others. */
export function controllerMember(w: JvmWalk, member: Declaration, holder: Declaration): void {
  const { draft, annotations } = member;
  const router = w.definition(holder.draft);
  if (holder.annotations.some(({ name }) => name === "Controller" || name === "ControllerAdvice"))
    for (const [, view] of w.source.slice(draft.extent.start, draft.extent.end).matchAll(VIEW_NAME))
      w.nameFile(`templates/${view!.replace(/^\//, "")}.*`);
  if (draft.kind !== Kind.Function) return;
  const mapping = mappingOf(member);
  if (mapping) {
    const listed = mapping.valuesOf("method").map((written) => written.split(".").at(-1)!);
    for (const method of listed.length > 0 ? listed : [mapping.name.replace(/(Request)?Mapping$/, "")])
      for (const prefix of pathsOf(w, mappingOf(holder)))
        for (const own of pathsOf(w, mapping))
          serve(w, router, { method, path: textOf([prefix, "/", own]), isDiscovered: true }, draft);
  } else if (annotations.some(({ name }) => AROUND_HANDLER.test(name))) {
    const advisesAll = holder.annotations.some(({ name }) => name.endsWith("ControllerAdvice"));
    middleware(w, advisesAll ? UNKNOWN : router, draft, ReferenceFlag.Discovered);
  } else return;
  draft.flags &= ~Flag.Implicit;
  bind(w, draft);
}
