import type { Framework } from "../framework";

export const celery: Framework = {
  name: "Celery",
  families: ["python"],
  plugins: { python: () => import("./plugin") },
};
