import type { Framework } from "../framework";

export const remix: Framework = {
  name: "Remix",
  families: ["javascript"],
  isEntryPoint: (path) => /(^|\/)app\/(routes\/.+|(.+\/)?root\.\w+$)/.test(path),
};
