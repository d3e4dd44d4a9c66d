import type { Framework } from "../framework";
import { readProjects } from "./project";

export const nuxt: Framework = {
  name: "Nuxt",
  families: ["javascript"],
  lookup: readProjects,
  isEntryPoint: (path) =>
    /(^|\/)(layouts\/.+\.vue|(app|error)\.vue|server\/(api|routes)\/.+\.(get|post|put|patch|delete)\.\w+)$/.test(path),
};
