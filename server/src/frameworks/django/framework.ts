import type { Framework } from "../framework";
import { DECLARATIONS } from "./declarations";
import { readProject } from "./project";

export const django: Framework = {
  name: "Django",
  families: ["python"],
  plugins: { python: () => import("./plugin") },
  lookup: readProject,
  declarations: DECLARATIONS,
  isEntryPoint: (path) => /(^|\/)(manage\.py$|(migrations|management\/commands)\/)/.test(path),
};
