import type { Framework } from "../framework";

export const flask: Framework = {
  name: "Flask",
  families: ["python"],
  plugins: { python: () => import("./plugin") },
};
