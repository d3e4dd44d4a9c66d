import type { Framework } from "../framework";

export const alembic: Framework = {
  name: "Alembic",
  families: ["python"],
  isEntryPoint: (path) => /(^|\/)alembic\//.test(path),
};
