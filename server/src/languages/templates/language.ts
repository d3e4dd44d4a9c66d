// The templates of Django and Jinja. All of one is code at its top level, which runs for whoever names the file.
import type { Language } from "../language";

const IN_TEMPLATE_FOLDER = /(^|\/)(templates|jinja2)\/.*\.(html?|txt|xml|json|svg|csv|ics|eml|mjml)$/;

export const templates: Language = {
  name: "Django and Jinja templates",
  family: "python",
  extensions: [".jinja", ".jinja2", ".j2"],
  claims: (path) => IN_TEMPLATE_FOLDER.test(path),
  extractor: () => import("./extract"),
  modules: () => ({ resolve: () => "foreign" }),
  files: { roleOf: () => "source", areData: true },
  names: {},
  types: {},
  calls: {},
};
