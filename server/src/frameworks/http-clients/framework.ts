import type { Framework } from "../framework";

export const httpClients: Framework = {
  name: "HTTP clients",
  families: ["javascript", "jvm", "python"],
  plugins: { javascript: () => import("./typescript"), jvm: () => import("./jvm"), python: () => import("./python") },
};
