import type { Framework } from "../framework";

export const svelteKit: Framework = {
  name: "SvelteKit",
  families: ["javascript"],
  isEntryPoint: (path) => /(^|\/)\+(page|layout|server|error)[.\w]*$/.test(path),
};
