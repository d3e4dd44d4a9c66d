import type { Framework } from "../framework";

export const spring: Framework = {
  name: "Spring",
  families: ["jvm"],
  plugins: { jvm: () => import("./plugin") },
};
