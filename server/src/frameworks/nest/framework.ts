import type { Framework } from "../framework";

export const nest: Framework = {
  name: "NestJS",
  families: ["javascript"],
  plugins: { javascript: () => import("./plugin") },
};
