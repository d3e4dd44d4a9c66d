import type { Framework } from "../framework";
import { pathOfFolders } from "../routing/pages";

export const svelteKit: Framework = {
  name: "SvelteKit",
  families: ["javascript"],
  isEntryPoint: (path) => /(^|\/)\+(page|layout|server|error)[.\w]*$/.test(path),
  pageOfFile(path) {
    const [, folders, name] = /(?:^|\/)routes\/(.*)\+(page|server|layout)[.\w@]*$/.exec(path) ?? [];
    return folders === undefined
      ? undefined
      : { kind: name === "layout" ? "layout" : "page", path: pathOfFolders(folders) };
  },
};
