import type { Framework } from "../framework";

export const django: Framework = {
  name: "Django",
  families: ["python"],
  plugins: { python: () => import("./plugin") },
  isEntryPoint: (path) => /(^|\/)(manage\.py$|(migrations|management\/commands)\/)/.test(path),
};
