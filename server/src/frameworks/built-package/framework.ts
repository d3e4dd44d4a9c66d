import type { Framework } from "../framework";

export const builtPackage: Framework = {
  name: "Packers and bundlers",
  families: ["javascript"],
  plugins: { javascript: () => import("./plugin") },
};
