import type { Framework } from "../framework";

export const angular: Framework = {
  name: "Angular",
  families: ["javascript"],
  plugins: { javascript: () => import("./plugin") },
};
