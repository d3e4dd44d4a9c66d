import type { Framework } from "../framework";

export const fastapi: Framework = {
  name: "FastAPI",
  families: ["python"],
  plugins: { python: () => import("./plugin") },
};
