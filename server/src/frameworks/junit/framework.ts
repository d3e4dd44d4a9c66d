import type { Framework } from "../framework";

export const junit: Framework = {
  name: "JUnit",
  families: ["jvm"],
  plugins: { jvm: () => import("./plugin") },
};
